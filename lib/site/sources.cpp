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

bool is_readable(const fs::path& candidate) {
  std::error_code error;
  return fs::is_regular_file(candidate, error) &&
         fs::file_size(candidate, error) <= kMaxSourceSize &&
         ::access(candidate.c_str(), R_OK) == 0;
}

}  // namespace

Source find_source(std::string_view file, std::string_view path, const SourceOptions& options) {
  const std::string name = source::normal_path(file);
  const std::string wanted = options.prefix_map(file);
  for (const fs::path directory : options.directories) {
    if (is_readable(directory / wanted)) return {name, directory / wanted};
  }
  if (wanted != name && is_readable(wanted)) return {name, wanted};
  if (const std::string full = options.prefix_map(path); is_readable(full))
    return {source::relative_if_below(full), full};
  return {name, is_readable(wanted) ? std::optional(wanted) : std::nullopt};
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
