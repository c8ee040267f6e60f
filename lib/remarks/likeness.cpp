#include "remarks/likeness.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "io/error.h"
#include "io/text.h"
#include "names/suffix.h"

namespace profpipe::remarks {
namespace {

/// A new lambda renumbers those after it. Their names are as "3$_0", or as "UlvE_" and "UlvE0_".
void append_without_lambda_numbers(llvm::StringRef name, llvm::SmallVectorImpl<char>& out) {
  if (!name.contains('$') && !name.contains("Ul")) return out.append(name.begin(), name.end());
  while (!name.empty()) {
    const llvm::StringRef before = name.take_until(is_digit);
    const llvm::StringRef digits = name.drop_front(before.size()).take_while(is_digit);
    name = name.drop_front(before.size() + digits.size());
    out.append(before.begin(), before.end());
    const bool numbers_a_lambda = name.starts_with("$_") || before.ends_with("$_") ||
                                  (before.ends_with("E") && name.starts_with("_"));
    if (!numbers_a_lambda) out.append(digits.begin(), digits.end());
  }
}

bool is_place(const Argument& argument) {
  if (argument.key == "Line" || argument.key == "Column" || argument.key == "Disc") return true;
  return argument.place && !argument.is_symbol() &&
         argument.value.ends_with(concat(":", argument.place->line, ":", argument.place->column));
}

}  // namespace

Likeness likeness(const Remark& remark, bool with_numbers) {
  llvm::SmallString<1024> key;
  key += static_cast<char>(remark.type);
  const auto add = [&](std::string_view text) { (key += text) += '\0'; };
  const auto add_function = [&](std::string_view name) {
    append_without_lambda_numbers(names::without_suffixes(name), key);
    key += '\0';
  };
  for (const std::string_view text :
       {remark.pass, remark.name, remark.place.value_or(Place()).file})
    add(text);
  add_function(remark.function);
  for (const Argument& argument : remark.arguments) {
    if (is_place(argument) || (!with_numbers && parse_number<double>(argument.value))) continue;
    add(argument.key);
    argument.is_symbol() ? add_function(argument.value) : add(argument.value);
  }
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(key.str()));
  return {hash.low64, hash.high64};
}

}  // namespace profpipe::remarks
