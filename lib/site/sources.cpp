#include "site/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "names/guid.h"
#include "support/error.h"

namespace profpipe::site {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxSourceSize = uintmax_t{64} << 20;
constexpr size_t kReadablePart = 60;

fs::path mapped(const fs::path& path, const SourceOptions& options) {
  fs::path best = path;
  std::optional<size_t> longest;
  for (const auto& [from, to] : options.prefix_maps) {
    const fs::path rest = path.lexically_relative(normal_path(from));
    if (rest.empty() || *rest.begin() == ".." || from.size() < longest) continue;
    best = fs::path(to) / rest;
    longest = from.size();
  }
  return best;
}

}  // namespace

std::string normal_path(std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  return fs::path(slashed).lexically_normal();
}

std::pair<std::string, std::string> parse_prefix_map(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    throw UsageError("expected OLD=NEW, found ", excerpt(text));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::optional<std::string> find_source(std::string_view path, const SourceOptions& options) {
  const fs::path wanted = mapped(normal_path(path), options);
  for (size_t i = 0; i <= options.directories.size(); ++i) {
    fs::path candidate = (i < options.directories.size() ? options.directories[i] : ".") / wanted;
    std::error_code error;
    if (fs::is_regular_file(candidate, error) &&
        fs::file_size(candidate, error) <= kMaxSourceSize &&
        ::access(candidate.c_str(), R_OK) == 0) {
      return candidate;
    }
  }
  return std::nullopt;
}

bool is_system_path(std::string_view path) {
  static const llvm::Regex pattern(
      R"(^/usr/(local/)?(include|lib(32|64)?)/|^/rustc/|^library/(core|alloc|std)/|/include/c\+\+/|/lib/clang/|/sysroot/usr/|\.sdk/usr/|(^|/)\.?cargo/registry/)");
  return pattern.match(path);
}

std::string page_name(std::string_view path) {
  std::string name(path.substr(path.rfind('/') + 1, kReadablePart));
  std::ranges::replace_if(
      name, [](char c) { return !llvm::isAlnum(c) && c != '.' && c != '-'; }, '_');
  if (name.empty() || !llvm::isAlnum(name.front())) name.insert(name.begin(), '_');
  return concat(name, "-", llvm::utohexstr(names::guid_of(path), true, 16), ".html");
}

bool is_page_name(std::string_view name) {
  static const llvm::Regex pattern(R"(-[0-9a-f]{16}\.html$)");
  return pattern.match(name);
}

}  // namespace profpipe::site
