// Sample profiles in LLVM's own formats, whichever it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/format.h"
#include "io/output.h"
#include "sample/profile.h"
#include "sample/reshape/reshape.h"
#include "sample/sum/conflicts.h"

namespace profpipe::sample {

/// Reads text, extbinary or the older binary format; false for any other `format`.
/// `assumed` flags go to the formats that cannot state their own.
bool read_native(io::Input& input, io::Format format, names::Interner& names, Sink& sink,
                 const Warn& warn, Flags assumed = 0);

enum class NativeFormat : uint8_t { kText, kExtbinary, kBinary };

struct WriteOptions {
  OnConflict on_conflict = OnConflict::kHeaviest;
  bool allow_empty = false;
  bool md5 = false;
  bool compress = false;
  bool split_layout = false;
  std::optional<bool> vtables;  // By default, if there are any.

  bool partial = false;
  bool drop_symbols = false;
  std::string symbols_path;
  Reshaping reshaping;
  uint64_t size_limit = 0;  // In bytes; 0 is none.
};

/// Applies the options that change the profile and not just its encoding.
void amend(Profile& profile, names::Pool& pool, const WriteOptions& options,
           const std::vector<std::string>& inputs, const Warn& warn);

/// Settles conflicts and writes the profile. `inputs` names the inputs, for messages.
void write_native(Profile profile, const names::Pool& pool, const std::vector<std::string>& inputs,
                  NativeFormat format, const WriteOptions& options, io::Output& output,
                  const Warn& warn);

}  // namespace profpipe::sample
