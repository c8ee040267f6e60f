#include "source/path.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"

namespace profpipe::source {
namespace {

namespace fs = std::filesystem;

/// No file has a longer path, so the file system need not be asked about one.
constexpr size_t kLongestPath = 4096;

fs::path parent_of(fs::path directory) {
  std::error_code error;
  if (fs::is_symlink(directory, error)) {
    const fs::path target = fs::canonical(directory, error);
    if (!error) directory = directory.is_absolute() ? target : fs::proximate(target, error);
  }
  if (directory.empty() || directory == ".") return "..";
  return directory.filename() == ".." ? directory / ".." : directory.parent_path();
}

}  // namespace

std::string without_dots(std::string_view path) {
  if (path.find("..") == std::string_view::npos || path.size() > kLongestPath)
    return fs::path(path).lexically_normal();
  fs::path result;
  for (const fs::path& part : fs::path(path)) {
    if (part == "..") {
      result = parent_of(std::move(result));
    } else if (part != ".") {
      result /= part;
    }
  }
  return result.empty() ? "." : result.native();
}

std::string normal_path(std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  if (slashed.find(":/") == 1) slashed.front() = llvm::toUpper(slashed.front());
  return without_dots(slashed);
}

std::string relative_if_below(const std::string& path) {
  std::error_code error;
  const fs::path here = fs::current_path(error);
  const fs::path relative = fs::path(path).lexically_relative(here);
  return relative.empty() || *relative.begin() == ".." || here == "/" ? path : relative.native();
}

bool ends_with_path(std::string_view path, std::string_view end) {
  return path.ends_with(end) &&
         (path.size() == end.size() || path[path.size() - end.size() - 1] == '/');
}

bool is_system_path(std::string_view path) {
  static const llvm::Regex pattern(
      R"(^/usr/(local/)?(include|lib(32|64)?)/|^/rustc/|^library/(core|alloc|std)/|/include/c\+\+/|/lib/clang/|/sysroot/usr/|\.sdk/usr/|(^|/)\.?cargo/(registry|git/checkouts)/|/lib/rustlib/|(^|/)CMake[A-Z]+CompilerId\.)");
  return pattern.match(path);
}

void PrefixMap::add(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    throw UsageError("expected OLD=NEW, found ", excerpt(text));
  prefixes_.emplace_back(normal_path(text.substr(0, equals)), text.substr(equals + 1));
}

std::string PrefixMap::operator()(std::string_view path) const {
  const std::string normal = normal_path(path);
  std::string best = normal;
  size_t longest = 0;
  for (const auto& [from, to] : prefixes_) {
    const fs::path rest = fs::path(normal).lexically_relative(from);
    if (rest.empty() || *rest.begin() == ".." || from.size() < longest) continue;
    best = normal_path(rest == "." ? to : (fs::path(to) / rest).native());
    longest = from.size();
  }
  return best;
}

}  // namespace profpipe::source
