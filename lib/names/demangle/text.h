// Demangles the names in plain text, as opposed to a stream of records.
#pragma once

#include <string>
#include <vector>

#include "io/output.h"
#include "names/demangle/demangler.h"
#include "support/error.h"

namespace profpipe::names {

/// Copies text and replaces each mangled word, as llvm-cxxfilt does. The built-in demangler writes
/// what it has read before it waits for more input, so it works on a growing log. An external
/// command is run on large batches instead.
void demangle_text(const std::vector<std::string>& paths, const DemangleOptions& options,
                   unsigned threads, io::Output& output, const Warn& warn);

}  // namespace profpipe::names
