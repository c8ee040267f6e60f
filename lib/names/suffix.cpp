#include "names/suffix.h"

#include <algorithm>
#include <array>

namespace profpipe::names {

std::string_view without_suffixes(std::string_view name) {
  constexpr std::array kWords =
      std::to_array<std::string_view>({"llvm", "__uniq", "cold", "part", "__part", "isra",
                                       "constprop", "lto_priv", "memprof", "specialized"});
  if (name.find('.') == std::string_view::npos) return name;  // find() is much faster than rfind().
  std::string_view stem = name;
  for (size_t dot = 0; (dot = name.rfind('.')) != std::string_view::npos && dot > 0;) {
    const std::string_view piece = name.substr(dot + 1);
    name = name.substr(0, dot);
    if (std::ranges::find(kWords, piece) != kWords.end()) {
      stem = name;
    } else if (piece.find_first_not_of("0123456789ABCDEF") != std::string_view::npos) {
      break;
    }
  }
  return stem;
}

std::string_view profile_name(std::string_view name) {
  constexpr std::string_view kUnique = ".__uniq.";
  const std::string_view stem = without_suffixes(name);
  if (!name.substr(stem.size()).starts_with(kUnique)) return stem;
  return name.substr(0, name.find('.', stem.size() + kUnique.size()));
}

bool is_fragment(std::string_view name) {
  const std::string_view suffixes = name.substr(without_suffixes(name).size());
  return suffixes.find("cold") != std::string_view::npos ||
         suffixes.find("part") != std::string_view::npos;
}

}  // namespace profpipe::names
