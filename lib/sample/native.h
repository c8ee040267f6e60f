// Reading and writing sample profiles in LLVM's own formats, whichever of them is asked for.
#pragma once

#include <cstdint>

#include "io/format.h"
#include "io/output.h"
#include "kind/sum.h"
#include "sample/options.h"
#include "sample/profile.h"

namespace profpipe::sample {

/// Reads text, extbinary, the older binary format or GCC's, and returns false for any other
/// `format`. The `assumed` flags go to the formats that cannot state their own.
bool read_native(io::Input& input, io::Format format, names::Interner& names, Sink& sink,
                 const Warn& warn, Flags assumed = 0);

enum class NativeFormat : uint8_t { kText, kExtbinary, kBinary };

/// Applies the options that change the profile and not just its encoding.
void amend(Profile& profile, const Options& options, const kind::Context& context);

/// Settles conflicts and writes the profile.
void write_native(Profile profile, NativeFormat format, const Options& options,
                  const kind::Context& context, io::Output& output);

}  // namespace profpipe::sample
