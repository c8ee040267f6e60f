#include "match/rename/tokenizer.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "match/rename/tuning.h"
#include "names/demangle/structure.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// The cache of base names starts out as zeros, and no base name is a bracket.
constexpr Token kUnparsed = kOpen;

names::Structure parse(std::string_view name, bool details) {
  thread_local names::StructureParser parser;
  return parser.parse(name, details);
}

std::string base_name_of(const names::Structure& structure) {
  return structure.special + structure.parts.back().name;
}

bool is_word_character(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '\'' || (c & 0x80) != 0;
}

/// Splits an identifier into words, and reduces each to its first few letters so that plurals and
/// abbreviations compare equal.
FeatureSet words_of(std::string_view identifier) {
  static_assert(kRenameTuning.names.word_prefix <= sizeof(uint32_t));
  FeatureSet words;
  size_t length = 0;
  char before = 0;
  for (const char c : identifier) {
    if (!llvm::isAlnum(c) || (llvm::isUpper(c) && !llvm::isUpper(before))) length = 0;
    before = c;
    if (!llvm::isAlnum(c)) continue;
    if (length++ == 0) words.push_back(0);
    if (length <= kRenameTuning.names.word_prefix)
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

NameTokenizer::NameTokenizer(const names::Pool& pool) : pool_(pool), bases_(pool.size()) {}

Token NameTokenizer::token_of(std::string_view text) const {
  const Token token = names::hash_of(text) >> 1 | 4;  // This avoids the reserved tokens.
  Shard& shard = shards_[token % shards_.size()];
  const std::scoped_lock lock(shard.mutex);
  if (const auto [entry, is_new] = shard.texts.try_emplace(token); is_new)
    entry->second = llvm::StringRef(text).copy(shard.storage);
  return token;
}

std::string_view NameTokenizer::text(Token token) const {
  if (token <= kComma) return std::string_view("<>,").substr(token, 1);
  if (token == kNoToken) return {};
  Shard& shard = shards_[token % shards_.size()];
  const std::scoped_lock lock(shard.mutex);
  return shard.texts.lookup(token);
}

void NameTokenizer::append(std::string_view text, Tokens& tokens) const {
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
      tokens.push_back(token_of(text.substr(0, length)));
    }
  }
  tokens.insert(tokens.end(), depth, kClose);
}

TokenizedName NameTokenizer::tokenize(std::string_view name) const {
  const names::Structure structure = parse(name, true);
  TokenizedName tokenized;
  for (const names::Structure::Part& part : structure.parts) {
    tokenized.name.push_back(
        token_of(&part == &structure.parts.back() ? base_name_of(structure) : part.name));
    if (part.arguments.empty()) continue;
    tokenized.name.push_back(kOpen);
    append(part.arguments, tokenized.name);
    tokenized.name.push_back(kClose);
  }
  append(structure.signature, tokenized.signature);
  return tokenized;
}

Token NameTokenizer::base(names::Name name) const {
  std::atomic<Token>& base = bases_[names::index(name)];
  if (base == kUnparsed) {
    base = pool_.has_text(name) ? token_of(base_name_of(parse(pool_.text(name), false))) : kNoToken;
  }
  return base;
}

std::string NameTokenizer::spell(std::span<const Token> tokens) const {
  std::string spelling;
  for (const Token token : tokens) {
    if (token > kComma && !spelling.empty() && spelling.back() != '<') spelling += ' ';
    spelling += text(token);
  }
  return spelling;
}

float NameTokenizer::similarity(Token a, Token b) const {
  if (a == b) return 1;
  const FeatureSet first = words_of(text(a));
  return first.empty()
             ? 0
             : kRenameTuning.names.shared_words * dice_coefficient(first, words_of(text(b)));
}

uint64_t hash_of(std::span<const Token> tokens) {
  return names::hash_of({reinterpret_cast<const char*>(tokens.data()), tokens.size_bytes()});
}

FeatureSet features_of(std::span<const Token> tokens) {
  FeatureSet features;
  Token before = kNoToken;
  for (const Token token : tokens) {
    if (token <= kComma) continue;
    features.push_back(static_cast<uint32_t>(token) & ~(1U << 31));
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
