#include "remarks/compare/fingerprint.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <bit>

#include "names/suffix.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

using Text = llvm::SmallVectorImpl<char>;

/// Drops the directories from the places in a text such as "(lambda at /src/a.cpp:3:20)".
std::string without_directories(llvm::StringRef text) {
  constexpr llvm::StringRef kAt = " at ";
  std::string result;
  for (size_t at = 0; (at = text.find(kAt)) != llvm::StringRef::npos;) {
    result += text.take_front(at + kAt.size());
    text = text.drop_front(at + kAt.size());
    const size_t slash = text.take_until([](char c) { return c == ' '; }).find_last_of("/\\");
    text = text.drop_front(slash + 1);
  }
  return result += text;
}

/// Appends `text` without the numbers that identify unnamed code. Compilers use either a counter,
/// as in "3$_0" and "UlvE0_", or a source location, as in "(lambda at a.cpp:3:20)" and
/// "__omp_offloading_1_2_f_l5".
void append_without_tags(llvm::StringRef text, Text& out) {
  const bool has_counts = text.contains('$') || text.contains("Ul");
  const bool has_locations = text.contains(':') && text.contains(" at ");
  const bool is_offloaded = text.starts_with("__omp_offloading_");
  if (!has_counts && !has_locations && !is_offloaded) return out.append(text.begin(), text.end());
  const std::string shortened = has_locations ? without_directories(text) : "";
  if (has_locations) text = shortened;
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
  constexpr std::array<std::string_view, 4> kKeys = {"Line", "Column", "Disc", "DataLoc"};
  if (llvm::is_contained(kKeys, argument.key)) return true;
  return argument.location && !argument.is_symbol() &&
         argument.value.ends_with(
             concat(":", argument.location->line, ":", argument.location->column));
}

/// Removes the decimal numbers, and the addresses such as "0x29d8", from `start` on.
void drop_numbers(Text& text, size_t start) {
  size_t kept = start;
  for (llvm::StringRef rest(text.data() + start, text.size() - start); !rest.empty();) {
    if (rest.consume_front("0x")) {
      rest = rest.drop_while(llvm::isHexDigit);
      continue;
    }
    if (!is_digit(rest.front())) text[kept++] = rest.front();
    rest = rest.drop_front();
  }
  text.truncate(kept);
}

/// GCC numbers its temporaries and blocks anew in each build, and has no arguments for numbers.
bool loses_digits(const Remark& remark, const Argument& argument, bool with_numbers) {
  if (argument.key == "Statement" || argument.key == "Expression") return true;
  return argument.key == "String" &&
         (!with_numbers || remark.name == kGccNote || remark.name == kGccDetail ||
          argument.value.starts_with(" (header execution count"));
}

}  // namespace

uint64_t Fingerprinter::function(std::string_view symbol) {
  const auto [known, is_new] = functions_.try_emplace({symbol.data(), symbol.size()});
  if (!is_new) return known->second;
  llvm::SmallString<256> text;
  if (const std::optional<std::string> path = rust_path_(symbol)) {
    text = *path;
  } else {
    append_without_tags(names::without_suffixes(symbol), text);
  }
  return known->second = llvm::xxh3_64bits(text);
}

Fingerprint Fingerprinter::operator()(const Remark& remark, std::string_view file,
                                      bool with_numbers) {
  llvm::SmallString<1024> key;
  key += static_cast<char>(remark.type);
  const auto add = [&](std::string_view text) { (key += text) += '\0'; };
  const auto add_function = [&](std::string_view symbol) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(uint64_t)>>(function(symbol));
    key.append(bytes.begin(), bytes.end());
  };
  for (const std::string_view text : {remark.pass, remark.name, file}) add(text);
  add_function(remark.function);
  for (const Argument& argument : remark.arguments) {
    if (is_location(argument) || (!with_numbers && parse_number<double>(argument.value))) continue;
    add(argument.key);
    if (argument.is_symbol()) {
      add_function(argument.value);
      continue;
    }
    const size_t start = key.size();
    llvm::StringRef text = argument.value;
    text.consume_back(remark.function);  // The layout of a stack frame repeats the symbol.
    append_without_tags(text, key);
    if (loses_digits(remark, argument, with_numbers)) drop_numbers(key, start);
    key += '\0';
  }
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(key.str()));
  return {hash.low64, hash.high64};
}

}  // namespace profpipe::remarks
