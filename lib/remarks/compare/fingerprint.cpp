#include "remarks/compare/fingerprint.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "names/suffix.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

/// Appends `text` without the numbers that identify unnamed code. Compilers use either a counter,
/// as in "3$_0" and "UlvE0_", or a source location, as in "(lambda at a.cpp:3:20)" and
/// "__omp_offloading_1_2_f_l5".
void append_without_tags(llvm::StringRef text, llvm::SmallVectorImpl<char>& out) {
  const bool has_counts = text.contains('$') || text.contains("Ul");
  const bool has_locations = text.contains('(') && text.contains(" at ");
  const bool is_offloaded = text.starts_with("__omp_offloading_");
  if (!has_counts && !has_locations && !is_offloaded) return out.append(text.begin(), text.end());
  while (!text.empty()) {
    const llvm::StringRef before = text.take_until(is_digit);
    const llvm::StringRef digits = text.drop_front(before.size()).take_while(is_digit);
    text = text.drop_front(before.size() + digits.size());
    out.append(before.begin(), before.end());
    const bool is_count = text.starts_with("$_") || before.ends_with("$_") ||
                          (before.ends_with("E") && text.starts_with("_"));
    const bool is_tag = (has_counts && is_count) || (has_locations && before.ends_with(":")) ||
                        (is_offloaded && before.ends_with("_l"));
    if (!is_tag) out.append(digits.begin(), digits.end());
  }
}

bool is_location(const Argument& argument) {
  if (argument.key == "Line" || argument.key == "Column" || argument.key == "Disc") return true;
  return argument.location && !argument.is_symbol() &&
         argument.value.ends_with(
             concat(":", argument.location->line, ":", argument.location->column));
}

}  // namespace

Fingerprint fingerprint(const Remark& remark, bool with_numbers) {
  llvm::SmallString<1024> key;
  key += static_cast<char>(remark.type);
  const auto add = [&](std::string_view text) { (key += text) += '\0'; };
  const auto add_untagged = [&](std::string_view text) {
    append_without_tags(text, key);
    key += '\0';
  };
  for (const std::string_view text :
       {remark.pass, remark.name, remark.location.value_or(SourceLocation()).file})
    add(text);
  add_untagged(names::without_suffixes(remark.function));
  for (const Argument& argument : remark.arguments) {
    if (is_location(argument) || (!with_numbers && parse_number<double>(argument.value))) continue;
    add(argument.key);
    add_untagged(argument.is_symbol() ? names::without_suffixes(argument.value) : argument.value);
  }
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(key.str()));
  return {hash.low64, hash.high64};
}

}  // namespace profpipe::remarks
