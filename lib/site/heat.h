#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "site/sources.h"

namespace profpipe::site {

/// Samples by source line. Paths that lead to one file share them: a binary and a remark often
/// spell a path differently.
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
