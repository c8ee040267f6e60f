#include "remarks/paths/resolver.h"

#include <filesystem>

#include "source/path.h"

namespace profpipe::remarks {

namespace fs = std::filesystem;

/// The result is relative if the directory is. It is empty if it would only be a guess.
std::string PathResolver::find(std::string_view file) const {
  std::error_code error;
  const fs::path given = base_.directory;
  const fs::path real = fs::canonical(given, error);
  // A later reader, on another machine, could not tell that ".." leaves the target of a link.
  const bool leaves_link = !error && file.starts_with("../") &&
                           real / "" != (fs::absolute(given) / "").lexically_normal();
  const fs::path first = (leaves_link ? real : given) / file;
  if (fs::exists(first, error))
    return base_.is_given ? first.native() : source::without_dots(first.native());
  for (fs::path above = real.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (!fs::exists(above / file, error)) continue;
    const std::string full = source::without_dots((above / file).native());
    return given.is_absolute() ? full : source::relative_if_below(full);
  }
  return base_.is_given ? first.native() : "";
}

void PathResolver::resolve(const Base& base, Remark& remark) {
  if (base.directory.empty()) return;
  if (base != base_) {
    base_ = base;
    found_.clear();
  }
  remark.for_each_location([&](SourceLocation& location) {
    if (location.file.empty() || location.file.starts_with('/')) return;
    const auto [known, is_new] = found_.try_emplace(location.file);
    if (is_new) known->second = find(location.file);
    (base.is_given ? location.file : location.path) = known->second;
  });
}

}  // namespace profpipe::remarks
