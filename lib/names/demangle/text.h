#pragma once

#include <string>
#include <vector>

#include "io/output.h"
#include "names/demangle/demangler.h"
#include "support/error.h"

namespace profpipe::names {

/// Copies text with each mangled word replaced, as llvm-cxxfilt does. What has been read is
/// written before more is waited for, so it works on a growing log; not so with an outside command.
void demangle_text(const std::vector<std::string>& paths, const DemangleOptions& options,
                   unsigned threads, io::Output& output, const Warn& warn);

}  // namespace profpipe::names
