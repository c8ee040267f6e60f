// The sample counts that color source lines and rank remarks without hotness.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "site/sources.h"

namespace profpipe::site {

/// Sample counts by source file and line. Paths that resolve to the same file share their counts,
/// because debug info and remarks often spell a path differently.
class Heat {
 public:
  using Lines = std::map<uint32_t, uint64_t>;

  explicit Heat(const SourceOptions& sources) : sources_(sources) {}

  Lines& operator[](std::string_view path);
  bool empty() const { return by_file_.empty(); }

 private:
  const SourceOptions& sources_;
  std::map<std::string, Lines> by_file_;
  std::map<std::string, Lines*, std::less<>> by_spelling_;
};

}  // namespace profpipe::site
