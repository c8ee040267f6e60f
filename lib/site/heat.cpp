#include "site/heat.h"

#include <filesystem>

namespace profpipe::site {

Heat::Lines& Heat::operator[](std::string_view path) {
  if (const auto known = by_spelling_.find(path); known != by_spelling_.end())
    return *known->second;
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  const std::optional<std::string> source = find_source(normal.native(), sources_);
  Lines& lines = by_file_[source ? std::filesystem::canonical(*source) : normal];
  by_spelling_.emplace(path, &lines);
  return lines;
}

}  // namespace profpipe::site
