// One line of JSON, parsed into a flat list of tokens.
//
// Tokens remember where they stand in the line, so a filter can change one value and copy the
// rest byte for byte. A tree of values would allocate per node and forget the spelling.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace profpipe::stream {

constexpr size_t kMaxJsonDepth = 256;

/// Keys and values in one record. Each takes 24 bytes, however short it is on the line.
constexpr size_t kMaxTokens = 32'000'000;

/// A fault within one record. The reader adds the file and line.
class RecordError : public Error {
 public:
  using Error::Error;
};

struct Token {
  enum class Type : uint8_t { kNull, kFalse, kTrue, kNumber, kString, kKey, kArray, kObject };

  std::string_view text;  // A string's or key's bytes, unescaped; a number's spelling.
  uint32_t span = 1;      // How many tokens the value has, this one included.
  Type type = Type::kNull;
};

using Tokens = llvm::SmallVector<Token, 0>;  // Its appends are inlined.

struct Member;

/// A view of a value. Asking for a type that it does not have throws RecordError.
class Value {
 public:
  explicit Value(const Token* token) : token_(token) {}

  const Token& token() const { return *token_; }
  bool is_null() const { return token_->type == Token::Type::kNull; }
  bool is_string() const { return token_->type == Token::Type::kString; }
  bool is_number() const { return token_->type == Token::Type::kNumber; }

  bool boolean() const;

  std::string_view string() const {
    if (!is_string()) fail("a string");
    return token_->text;
  }

  /// A whole number from 0, in any spelling. Past 2^64-1 it saturates.
  uint64_t count() const {
    if (!is_number() || token_->text.size() > 19) return unusual_count();
    uint64_t value = 0;
    for (const char c : token_->text) {
      if (c < '0' || c > '9') return unusual_count();
      value = value * 10 + static_cast<unsigned>(c - '0');
    }
    return value;
  }

  /// A whole number from 0 to `most`.
  uint32_t number(uint32_t most = UINT32_MAX) const {
    const uint64_t value = count();
    if (value > most) fail(concat("a number up to ", most));
    return static_cast<uint32_t>(value);
  }

  /// The enumerator whose word this is.
  template <typename Enum>
  Enum choice(std::span<const std::string_view> words) const {
    return static_cast<Enum>(place_among(words));
  }

  /// A GUID, hash or checksum: 64 bits as a decimal string.
  uint64_t hash() const;

  /// The place of a node's parent in a flat tree, before `own`. Nothing for -1.
  std::optional<uint32_t> parent(size_t own) const;

  template <typename Item>
  class Range;
  Range<Value> elements() const;
  Range<Member> members() const;

  /// The member `key` of an object, unless it is absent or null.
  std::optional<Value> find(std::string_view key) const;
  Value require(std::string_view key) const;

  /// Throws an error that names this value's key, what was `expected` and what it is.
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  uint64_t unusual_count() const;
  size_t place_among(std::span<const std::string_view> words) const;

  const Token* token_;
};

struct Member {
  explicit Member(const Token* token) : key(token->text), value(token + 1) {}

  std::string_view key;
  Value value;
};

template <typename Item>
class Value::Range {
 public:
  explicit Range(const Token* container) : at_(container + 1), end_(container + container->span) {}

  Range begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return at_ == end_; }
  Item operator*() const { return Item(at_); }
  void operator++() { at_ += std::is_same_v<Item, Member> ? 1 + at_[1].span : at_->span; }

 private:
  const Token* at_;
  const Token* end_;
};

inline Value::Range<Value> Value::elements() const {
  if (token_->type != Token::Type::kArray) fail("a list");
  return Range<Value>(token_);
}

inline Value::Range<Member> Value::members() const {
  if (token_->type != Token::Type::kObject) fail("an object");
  return Range<Member>(token_);
}

[[noreturn]] void throw_missing_field(std::string_view key);

class Document {
 public:
  /// Parses one object. `line` must outlive the use of spelling(). Throws RecordError.
  void parse(std::string_view line);

  Value root() const { return Value(tokens_.data()); }
  Tokens& tokens() { return tokens_; }
  const Tokens& tokens() const { return tokens_; }

  /// The places among the tokens of the keys that mean the same in every kind of record:
  /// `function`, `demangled`, `guid` and `file`. Filters that know no kinds look at nothing else.
  const std::vector<uint32_t>& conventional_keys() const { return keys_; }

  /// The places of the objects that have such a key, each once.
  const std::vector<uint32_t>& conventional_objects() const { return objects_; }

  /// The part of the line that spells a key, string or number.
  std::string_view spelling(const Token& token) const;

 private:
  std::string_view line_;
  std::string scratch_;  // A copy of the line, in which strings are unescaped where they stand.
  Tokens tokens_;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> objects_;
};

}  // namespace profpipe::stream
