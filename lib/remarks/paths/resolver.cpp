#include "remarks/paths/resolver.h"

#include <filesystem>

#include "source/path.h"

namespace profpipe::remarks {
namespace {

namespace fs = std::filesystem;

fs::path join(const fs::path& directory, std::string_view file) {
  if (!file.starts_with("../")) return directory / file;
  // A later reader, on another machine, could not tell that ".." leaves the target of a link.
  std::error_code error;
  const fs::path real = fs::canonical(directory, error);
  const bool is_linked = !error && real / "" != (fs::absolute(directory) / "").lexically_normal();
  return (is_linked ? real : directory) / file;
}

/// The full path of `file` from the nearest directory at or above `directory`, or else "".
std::string search_upwards(const fs::path& directory, std::string_view file) {
  std::error_code error;
  for (fs::path above = fs::canonical(directory, error); above.has_relative_path();
       above = above.parent_path()) {
    if (fs::exists(above / file, error)) return source::without_dots((above / file).native());
  }
  return "";
}

}  // namespace

std::string PathResolver::find(std::string_view file) const {
  if (base_.given.empty()) return search_upwards(base_.found, file);
  std::error_code error;
  const fs::path direct = join(base_.given, file);
  if (fs::exists(direct, error)) return direct;
  for (const std::string& directory : {base_.given, base_.found}) {
    const std::string full = search_upwards(directory, file);
    if (!full.empty()) return direct.is_absolute() ? full : source::relative_if_below(full);
  }
  return direct;
}

void PathResolver::resolve(const Base& base, Remark& remark) {
  if (base.given.empty() && base.found.empty()) return;
  if (base != base_) {
    base_ = base;
    found_.clear();
  }
  remark.for_each_location([&](SourceLocation& location) {
    if (location.file.empty() || location.file.starts_with('/')) return;
    const auto [known, is_new] = found_.try_emplace(location.file);
    if (is_new) known->second = find(location.file);
    (base.given.empty() ? location.path : location.file) = known->second;
  });
}

}  // namespace profpipe::remarks
