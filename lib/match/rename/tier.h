// The kinds of evidence by which functions are paired. Reports show them by name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace profpipe::match {

/// Why an old and a new function are paired, from the strongest reason to the weakest.
enum class Tier : uint8_t {
  kForced,             // The user gave the pair.
  kSameName,           // The name is unchanged.
  kPrefix,             // Only a prefix differs, and many other names changed in the same way.
  kSuffix,             // Only a suffix such as ".llvm.123" differs.
  kSignature,          // The qualified name is the same, and the signature differs.
  kSubstitution,       // The qualified name is the same after the learned substitutions.
  kTemplateArguments,  // The base name and the template arguments are the same.
  kBaseName,           // The base name is the same.
  kStructure,          // The base names differ, but calls and bodies agree.
  kSplit,              // Its callers now call several functions in its place.
  kFolded,             // Its callers now call a paired function with its base name or a new name.
  kNone,
};

constexpr std::array<std::string_view, 12> kTierNames = {
    "forced",    "same-name", "prefix", "suffix", "signature", "substitution", "template-arguments",
    "base-name", "structure", "split",  "folded", "unmatched"};

constexpr std::string_view name_of(Tier tier) { return kTierNames[static_cast<size_t>(tier)]; }

}  // namespace profpipe::match
