// Reads optimization remarks in YAML, in pieces that can be parsed in parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "io/input.h"
#include "remarks/remark.h"
#include "support/error.h"

namespace profpipe::remarks {

/// A run of whole records, which can be parsed independently of the rest of their file.
struct YamlPiece {
  std::string text;
  uint64_t line = 1;
};

/// Splits an input into pieces. A piece ends where the function changes, so that a missed loop
/// optimization stays with the remarks that explain it.
class YamlSplitter {
 public:
  explicit YamlSplitter(io::Input& input) : input_(input) {}

  bool next(YamlPiece& piece);

 private:
  io::Input& input_;
  uint64_t line_ = 1;
};

/// Visits the remarks in `piece`. A malformed or truncated record throws an Error about the input
/// called `name`, unless `skip` is given: then `skip` gets the message and reading continues.
void read_yaml(const YamlPiece& piece, const std::string& name,
               const std::function<void(Remark&)>& visit, const Warn& skip);

/// Like the function above, but reads a whole input.
void read_yaml(io::Input& input, const std::function<void(Remark&)>& visit, const Warn& skip = {});

}  // namespace profpipe::remarks
