// The options that decide how sample profiles are read and written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sample/function.h"
#include "sample/reshape/reshape.h"

namespace profpipe::sample {

struct Options {
  /// The flags of inputs in the formats that cannot state their own.
  Flags assumed = 0;

  /// Whether the result is partial if an input is. llvm-profdata drops that flag.
  bool inherits_partial = true;

  // These change the profile itself.
  Reshaping reshaping;
  bool partial = false;
  bool drop_symbols = false;
  uint64_t symbols_per_input = UINT64_MAX;
  std::string symbols_path;
  std::optional<bool> vtables;  // By default they are written if there are any.

  // These change only a native file.
  bool md5 = false;
  std::optional<bool> marks_unique_names;  // By default they are marked unless `md5` is set.
  bool compress = false;
  bool split_layout = false;
  uint64_t size_limit = 0;  // In bytes; 0 means no limit.
};

}  // namespace profpipe::sample
