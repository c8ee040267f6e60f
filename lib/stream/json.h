// One line of JSON, parsed into a flat list of tokens.
//
// Tokens record their position in the line, so a filter can change one value and copy the rest byte
// for byte. A tree of values would allocate for each node and lose the original spelling.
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

/// The limit on keys and values in one record. Each token takes 24 bytes, however short its text
/// is.
constexpr size_t kMaxTokens = 32'000'000;

/// An error within one record. The reader adds the file name and line number to the message.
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

using Tokens = llvm::SmallVector<Token, 0>;  // Unlike std::vector's, its appends are inlined.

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

  /// Returns a non-negative integer in any JSON spelling, such as 1e+17. It saturates at 2^64-1.
  uint64_t count() const {
    if (!is_number() || token_->text.size() > 19) return parse_count_slow();
    uint64_t value = 0;
    for (const char c : token_->text) {
      if (c < '0' || c > '9') return parse_count_slow();
      value = value * 10 + static_cast<unsigned>(c - '0');
    }
    return value;
  }

  /// Returns an integer from 0 to `max`.
  uint32_t number(uint32_t max = UINT32_MAX) const {
    const uint64_t value = count();
    if (value > max) fail(concat("a number up to ", max));
    return static_cast<uint32_t>(value);
  }

  /// Returns the enumerator whose name in `words` equals this string.
  template <typename Enum>
  Enum choice(std::span<const std::string_view> words) const {
    return static_cast<Enum>(index_among(words));
  }

  /// Returns a 64-bit GUID, hash or checksum, which the stream spells as a decimal string.
  uint64_t hash() const;

  /// Returns a parent index in a flat tree, which must be below `own_index`, or nullopt for -1.
  std::optional<uint32_t> parent(size_t own_index) const {
    if (is_number() && token_->text == "-1") return std::nullopt;
    const uint32_t index = number();
    if (index >= own_index) fail_as_parent(own_index);
    return index;
  }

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
  [[noreturn]] void fail_as_parent(size_t own_index) const;
  uint64_t parse_count_slow() const;
  size_t index_among(std::span<const std::string_view> words) const;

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

// These two are inlined so that a literal key is compared without a call.
[[gnu::always_inline]] inline std::optional<Value> Value::find(std::string_view key) const {
  for (const Member member : members()) {
    if (member.key == key && !member.value.is_null()) return member.value;
  }
  return std::nullopt;
}

[[gnu::always_inline]] inline Value Value::require(std::string_view key) const {
  const std::optional<Value> value = find(key);
  if (!value) throw_missing_field(key);
  return *value;
}

/// A parsed line. It is a view, which lasts until its parser is next used to parse or load.
class Document {
 public:
  Value root() const { return Value(tokens_.data()); }
  std::span<Token> tokens() const { return tokens_; }

  /// The token indexes of the keys that mean the same in every kind of record: `function`,
  /// `demangled`, `guid` and `file`. Filters that are independent of kinds look at nothing else.
  std::span<const uint32_t> conventional_keys() const { return keys_; }

  /// The token indexes of the objects that have such a key, without repeats.
  std::span<const uint32_t> conventional_objects() const { return objects_; }

  /// The part of the line that spells a key, string or number.
  std::string_view spelling(const Token& token) const;

 private:
  friend class Parser;

  std::string_view text_;          // The parser's whole text.
  const char* scratch_ = nullptr;  // The copy of it that the tokens point into.
  std::span<Token> tokens_;
  std::span<const uint32_t> keys_;
  std::span<const uint32_t> objects_;
};

/// Parses the lines of a text, and keeps the tokens of all of them in one list.
class Parser {
 public:
  /// Starts on a text, which must outlive the use of Document::spelling().
  void load(std::string_view text);

  /// Parses a part of the text as one object. Parts must not touch each other. Throws RecordError,
  /// after which nothing more may be added.
  void add(std::string_view line);

  /// The number of lines added, and each of them.
  size_t size() const { return ends_.size() - 1; }
  Document operator[](size_t index);

  /// Loads and adds a single line.
  Document parse(std::string_view line);

 private:
  /// The sizes of the three lists after a line.
  struct End {
    size_t tokens = 0;
    size_t keys = 0;
    size_t objects = 0;
  };

  std::string_view text_;
  std::string scratch_;  // A copy of the text, in which strings are unescaped in place.
  Tokens tokens_;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> objects_;
  std::vector<End> ends_ = {{}};
};

}  // namespace profpipe::stream
