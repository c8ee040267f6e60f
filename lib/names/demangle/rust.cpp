#include "names/demangle/rust.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "support/text.h"

namespace profpipe::names {
namespace {

constexpr size_t kHashDigits = 16;
constexpr std::string_view kHashStart = "17h";

constexpr std::array<std::pair<std::string_view, char>, 8> kEscapes = {{
    {"$SP$", '@'},
    {"$BP$", '*'},
    {"$RF$", '&'},
    {"$LT$", '<'},
    {"$GT$", '>'},
    {"$LP$", '('},
    {"$RP$", ')'},
    {"$C$", ','},
}};

/// Decodes "$u7b$".
bool take_code_point(std::string_view& text, std::string& out) {
  std::string_view rest = text;
  unsigned code = 0;
  if (!consume(rest, "$u")) return false;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), code, 16).ptr -
                     rest.data());
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  if (!consume(rest, "$") || code < 0x20 || !llvm::ConvertCodePointToUTF8(code, end)) return false;
  out.append(bytes.data(), end);
  text = rest;
  return true;
}

void append_decoded(std::string_view text, std::string& out) {
  if (text.starts_with("_$")) text.remove_prefix(1);
  while (!text.empty()) {
    const auto* escape = std::ranges::find_if(
        kEscapes, [&](const auto& known) { return consume(text, known.first); });
    if (escape != kEscapes.end()) {
      out += escape->second;
    } else if (consume(text, "..")) {
      out += "::";
    } else if (!take_code_point(text, out)) {
      out += text.front();
      text.remove_prefix(1);
    }
  }
}

/// Takes one of v0's numbers in base 62, which end in an underscore.
std::optional<uint64_t> take_base62(std::string_view& text) {
  constexpr std::string_view kDigits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
  text.remove_prefix(digits.size());
  if (!consume(text, "_")) return std::nullopt;
  uint64_t value = 0;
  for (const char digit : digits) value = value * kDigits.size() + kDigits.find(digit);
  return digits.empty() ? 0 : value + 1;
}

/// Takes the root of a crate, such as "Cs1a_4core", and returns the crate's name.
std::optional<std::string_view> take_crate(std::string_view& text) {
  if (!consume(text, "C") || (consume(text, "s") && !take_base62(text))) return std::nullopt;
  size_t length = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), length).ptr -
                     text.data());
  consume(text, "_");
  if (length == 0 || length > text.size()) return std::nullopt;
  return std::exchange(text, text.substr(length)).substr(0, length);
}

}  // namespace

std::vector<CrateEnding> possible_crate_endings(std::string_view name) {
  constexpr size_t kPrefixSize = 2;
  constexpr size_t kMaxEndingSize = 128;
  std::vector<CrateEnding> endings;
  if (!name.starts_with("_R")) return endings;
  for (size_t offset = name.size() - 1;
       offset >= kPrefixSize && name.size() - offset <= kMaxEndingSize; --offset) {
    std::string_view rest = name.substr(offset);
    std::optional<std::string_view> crate;
    if (!consume(rest, "B")) {
      crate = take_crate(rest);
    } else if (const auto earlier = take_base62(rest); earlier && *earlier < offset - kPrefixSize) {
      std::string_view root = name.substr(kPrefixSize + *earlier);
      crate = take_crate(root);
    }
    if (crate && rest.empty()) endings.push_back({offset, *crate});
  }
  return endings;
}

std::string_view legacy_rust_stem(std::string_view name) {
  constexpr size_t kHashSize = kHashStart.size() + kHashDigits;
  for (size_t dot = kHashSize; (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
    if (name[dot - 1] == 'E' && name.substr(dot - 1 - kHashSize).starts_with(kHashStart))
      return name.substr(0, dot);
  }
  return name;
}

std::optional<std::string> demangle_legacy_rust(std::string_view name) {
  constexpr size_t kTail = kHashStart.size() + kHashDigits + 1;
  if (!(consume(name, "_ZN") || consume(name, "__ZN")) || name.size() <= kTail) return std::nullopt;
  std::string_view hash = name.substr(name.size() - kTail);
  if (!consume(hash, kHashStart) || hash.find_first_not_of("0123456789abcdef") != kHashDigits ||
      hash.back() != 'E') {
    return std::nullopt;
  }

  std::string path;
  for (name.remove_suffix(kTail); !name.empty();) {
    size_t length = 0;
    name.remove_prefix(std::from_chars(name.data(), name.data() + name.size(), length).ptr -
                       name.data());
    if (length == 0 || length > name.size()) return std::nullopt;
    if (!path.empty()) path += "::";
    append_decoded(name.substr(0, length), path);
    name.remove_prefix(length);
  }
  return path;
}

}  // namespace profpipe::names
