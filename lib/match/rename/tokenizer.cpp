#include "match/rename/tokenizer.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "match/tuning.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

constexpr Token kUnparsed = kNoToken - 1;

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '\'' || (c & 0x80) != 0;
}

/// Splits an identifier into words, and reduces each to its first few letters so that plurals and
/// abbreviations compare equal.
FeatureSet words_of(std::string_view identifier) {
  static_assert(kTuning.names.word_prefix <= sizeof(uint32_t));
  FeatureSet words;
  size_t length = 0;
  char before = 0;
  for (const char c : identifier) {
    if (!llvm::isAlnum(c) || (llvm::isUpper(c) && !llvm::isUpper(before))) length = 0;
    before = c;
    if (!llvm::isAlnum(c)) continue;
    if (length++ == 0) words.push_back(0);
    if (length <= kTuning.names.word_prefix)
      words.back() = words.back() << 8 | static_cast<uint8_t>(llvm::toLower(c));
  }
  sort_unique(words);
  return words;
}

Tokens select(const Tokens& tokens, bool inside) {
  Tokens selected;
  size_t depth = 0;
  for (const Token token : tokens) {
    depth -= token == kClose ? 1 : 0;
    if (depth > 0 ? inside : !inside && token > kClose) selected.push_back(token);
    depth += token == kOpen ? 1 : 0;
  }
  return selected;
}

}  // namespace

Tokens TokenizedName::path() const { return select(name, false); }
Tokens TokenizedName::arguments() const { return select(name, true); }

NameTokenizer::NameTokenizer(const names::Pool& pool)
    : pool_(pool), bases_(pool.size(), kUnparsed) {
  for (const std::string_view mark : {"\n<", "\n>", "\n,"})
    tokens_.add(mark);  // The line break keeps these distinct from the tokens of any name.
}

void NameTokenizer::append(std::string_view text, Tokens& tokens) {
  size_t depth = 0;
  for (size_t length = 1; !text.empty(); text.remove_prefix(std::exchange(length, 1))) {
    const char c = text.front();
    if (c == '<' || c == '(') {
      tokens.push_back(kOpen);
      ++depth;
    } else if ((c == '>' || c == ')') && depth > 0) {
      tokens.push_back(kClose);
      --depth;
    } else if (c == ',') {
      tokens.push_back(kComma);
    } else if (c != ' ' && c != ':') {
      if (is_word_character(c))
        length = std::ranges::find_if_not(text, is_word_character) - text.begin();
      tokens.push_back(tokens_.add(text.substr(0, length)).number);
    }
  }
  tokens.insert(tokens.end(), depth, kClose);
}

Token NameTokenizer::base_token(const names::Structure& structure) {
  return tokens_.add(structure.special + structure.parts.back().name).number;
}

TokenizedName NameTokenizer::tokenize(names::Name name) {
  const names::Structure structure = parser_.parse(pool_.text(name));
  TokenizedName tokenized;
  for (const names::Structure::Part& part : structure.parts) {
    tokenized.name.push_back(&part == &structure.parts.back() ? base_token(structure)
                                                              : tokens_.add(part.name).number);
    if (part.arguments.empty()) continue;
    tokenized.name.push_back(kOpen);
    append(part.arguments, tokenized.name);
    tokenized.name.push_back(kClose);
  }
  append(structure.signature, tokenized.signature);
  return tokenized;
}

Token NameTokenizer::base(names::Name name) {
  Token& base = bases_[names::index(name)];
  if (base == kUnparsed)
    base = pool_.has_text(name) ? base_token(parser_.parse(pool_.text(name), false)) : kNoToken;
  return base;
}

std::string NameTokenizer::spell(std::span<const Token> tokens) const {
  std::string text;
  for (const Token token : tokens) {
    const bool is_mark = token <= kComma;
    if (!is_mark && !text.empty() && text.back() != '<') text += ' ';
    text += tokens_[token].substr(is_mark ? 1 : 0);
  }
  return text;
}

float NameTokenizer::similarity(Token a, Token b) const {
  if (a == b) return 1;
  const FeatureSet first = words_of(tokens_[a]);
  return first.empty() ? 0
                       : kTuning.names.shared_words * dice_coefficient(first, words_of(tokens_[b]));
}

uint64_t hash_of(std::span<const Token> tokens) {
  return names::hash_of({reinterpret_cast<const char*>(tokens.data()), tokens.size_bytes()});
}

FeatureSet features_of(std::span<const Token> tokens) {
  FeatureSet features;
  Token before = kNoToken;
  for (const Token token : tokens) {
    if (token <= kComma) continue;
    features.push_back(token);
    features.push_back(static_cast<uint32_t>(mix(std::exchange(before, token), token)) | 1U << 31);
  }
  sort_unique(features);
  return features;
}

float dice_coefficient(std::span<const uint32_t> a, std::span<const uint32_t> b) {
  if (a.empty() && b.empty()) return 1;
  size_t common = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const uint32_t least = std::min(a[i], b[j]);
    common += a[i] == b[j] ? 1 : 0;
    i += a[i] == least ? 1 : 0;
    j += b[j] == least ? 1 : 0;
  }
  return 2 * static_cast<float>(common) / static_cast<float>(a.size() + b.size());
}

}  // namespace profpipe::match
