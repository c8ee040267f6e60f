#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "io/input.h"
#include "remarks/remark.h"
#include "support/error.h"

namespace profpipe::remarks {

/// Whole records, which can be read apart from the rest of their file.
struct YamlPiece {
  std::string text;
  uint64_t line = 1;
};

/// A piece ends where the function changes, so that a loop's verdict stays with its reasons.
class YamlSplitter {
 public:
  explicit YamlSplitter(io::Input& input) : input_(input) {}

  bool next(YamlPiece& piece);

 private:
  io::Input& input_;
  uint64_t line_ = 1;
};

/// A record that is bad or cut short is an error about the input called `name`; or, if `skip` is
/// given, that hears of it and the reading goes on.
void read_yaml(const YamlPiece& piece, const std::string& name,
               const std::function<void(Remark&)>& visit, const Warn& skip);

/// The same for a whole input.
void read_yaml(io::Input& input, const std::function<void(Remark&)>& visit, const Warn& skip = {});

}  // namespace profpipe::remarks
