#include "names/suffix.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.h"

namespace profpipe::names {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
constexpr size_t kMinHashDigits = 8;

constexpr std::array kUnnumberedSuffixes = std::to_array<std::string_view>(
    {"cold", "warm", "eh", "part", "isra", "constprop", "specialized", "localalias", "cfi",
     "argelim", "argprom", "retelim", "Tgm"});

constexpr std::array kCoroutineParts =
    std::to_array<std::string_view>({"resume", "destroy", "cleanup"});

/// The versions of a multiversioned function start with one of these words.
constexpr std::array kVersions =
    std::to_array<std::string_view>({"default", "aes", "avx", "bmi", "cmov", "fma", "gfni", "mmx",
                                     "pclmul", "popcnt", "sse", "ssse", "vpclmulqdq", "xop"});

/// GCC's body of a coroutine, Go's initializers, and what dispatches to the versions of a function.
constexpr std::array kOtherFunctions =
    std::to_array<std::string_view>({"actor", "init", "resolver", "ifunc"});

constexpr std::string_view kUnique = ".__uniq.";

/// Whether `piece` names a processor or starts with one of its features, as "avx512f" does.
bool is_version(std::string_view piece) {
  const std::string_view word = piece.substr(0, piece.find_first_of("0123456789"));
  return piece.starts_with("arch_") || std::ranges::count(kVersions, word) > 0;
}

/// This covers clang's "omp_outlined" and "omp_par", and GCC's "_omp_fn".
bool is_openmp_word(std::string_view piece) {
  return piece.starts_with("omp_") || piece.starts_with("_omp_");
}

bool makes_another_function(std::string_view piece) {
  return is_openmp_word(piece) || is_version(piece) ||
         std::ranges::count(kCoroutineParts, piece) > 0 ||
         std::ranges::count(kOtherFunctions, piece) > 0;
}

bool is_number(std::string_view piece) {
  if (piece.size() < kMinHashDigits) return !piece.empty() && std::ranges::all_of(piece, is_digit);
  return piece.find_first_not_of("0123456789abcdefABCDEF") == kNotFound;
}

bool is_word(std::string_view piece) {
  return !piece.empty() && std::ranges::all_of(piece, [](char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

/// Removes what follows the last dot for as long as `is_dropped` holds for it. A leading dot starts
/// a name, and not a suffix.
std::string_view drop_pieces(std::string_view name, const auto& is_dropped) {
  if (name.find('.') == kNotFound) return name;  // find() is much faster than rfind().
  for (size_t dot = name.rfind('.'); dot != kNotFound && dot > 0; dot = name.rfind('.')) {
    if (!is_dropped(name.substr(dot + 1), name.substr(0, dot))) break;
    name = name.substr(0, dot);
  }
  return name;
}

}  // namespace

std::string_view without_suffixes(std::string_view name) {
  bool precedes_number = false;
  return drop_pieces(name, [&](std::string_view piece, std::string_view /*rest*/) {
    const bool is_numbered = std::exchange(precedes_number, is_number(piece));
    return precedes_number || std::ranges::count(kUnnumberedSuffixes, piece) > 0 ||
           (is_numbered && is_word(piece) && !makes_another_function(piece));
  });
}

std::string_view profile_name(std::string_view name) {
  size_t end = without_suffixes(name).size();
  while (end < name.size()) {
    const bool is_unique = name.substr(end).starts_with(kUnique);
    const size_t start = end + (is_unique ? kUnique.size() : 1);
    const size_t next = std::min(name.find('.', start), name.size());
    if (!is_number(name.substr(start, next - start))) break;
    end = next;
    if (is_unique) break;
  }
  return name.substr(0, end);
}

void for_each_stem(std::string_view name, const std::function<void(std::string_view)>& visit) {
  // A name may have any number of dots, and each stem costs a hash of its whole length.
  size_t stems_left = 32;
  drop_pieces(name, [&](std::string_view piece, std::string_view rest) {
    if (makes_another_function(piece) || stems_left-- == 0) return false;
    visit(rest);
    return true;
  });
}

bool is_fragment(std::string_view name) {
  const std::string_view suffixes = name.substr(without_suffixes(name).size());
  return suffixes.find("cold") != kNotFound || suffixes.find("warm") != kNotFound ||
         suffixes.find("part") != kNotFound;
}

std::string_view whole_function(std::string_view name) {
  // Only C++ has these parts. In other languages, a method may have such a name.
  if (!name.starts_with("_Z")) return name;
  const std::string_view stem = without_suffixes(name);
  const size_t dot = stem.rfind('.');
  return dot != kNotFound && std::ranges::count(kCoroutineParts, stem.substr(dot + 1)) > 0
             ? name.substr(0, dot)
             : name;
}

bool is_looked_up(std::string_view name) {
  const size_t dot = name.find('.');
  return dot == kNotFound || name.substr(dot).starts_with(kUnique);
}

bool is_parallel_region(std::string_view name) {
  for (size_t dot = name.find('.'); dot != kNotFound; dot = name.find('.', dot + 1)) {
    if (is_openmp_word(name.substr(dot + 1))) return true;
  }
  return false;
}

}  // namespace profpipe::names
