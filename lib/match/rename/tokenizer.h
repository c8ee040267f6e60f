// Demangled names as lists of tokens, so that they can be compared and rewritten in parts.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "names/pool.h"

namespace profpipe::match {

/// A hash of a spelling. Unlike a serial number, it does not depend on which name came first.
using Token = uint64_t;
using Tokens = std::vector<Token>;

// The reserved tokens. kOpen and kClose stand for both <> and (), and are always balanced.
constexpr Token kOpen = 0;
constexpr Token kClose = 1;
constexpr Token kComma = 2;
constexpr Token kNoToken = UINT64_MAX;

/// For a::b<int, c*>::f(long), the name is "a b < int , c * > f" and the signature is "long".
struct TokenizedName {
  Tokens name;
  Tokens signature;

  /// The tokens of the name outside all brackets: the scopes, followed by the base name.
  Tokens path() const;

  /// The template arguments: the tokens of the name inside brackets, without the outermost
  /// brackets.
  Tokens arguments() const;
};

/// Tokenizes names. Equal spellings get the same token in every name. Several threads may use this
/// at once.
class NameTokenizer {
 public:
  explicit NameTokenizer(const names::Pool& pool);

  /// The pool must know the text of the name, and not only its GUID.
  TokenizedName tokenize(names::Name name) const { return tokenize(pool_.text(name)); }
  TokenizedName tokenize(std::string_view name) const;

  /// The last token of a name's path, or kNoToken if only its GUID is known.
  Token base(names::Name name) const;

  /// The spelling of base(), or nothing if there is none.
  std::string_view base_name(names::Name name) const { return text(base(name)); }

  std::string spell(std::span<const Token> tokens) const;

  /// The share of words that two identifiers have in common, from 0 to 1. For example, "parse_int"
  /// and "ParseInteger" share one of their two words.
  float similarity(Token a, Token b) const;

 private:
  /// The spellings of some of the tokens. Threads seldom want the same shard at once.
  struct Shard {
    std::mutex mutex;
    llvm::DenseMap<Token, std::string_view> texts;
    llvm::BumpPtrAllocator storage;
  };

  Token token_of(std::string_view text) const;
  std::string_view text(Token token) const;
  void append(std::string_view text, Tokens& tokens) const;

  const names::Pool& pool_;
  mutable std::array<Shard, 61> shards_;
  mutable std::vector<std::atomic<Token>> bases_;  // A cache, indexed by Name.
};

uint64_t hash_of(std::span<const Token> tokens);

/// The tokens and bigrams of a list, as a sorted set. The top bit marks the hash of a bigram.
using FeatureSet = llvm::SmallVector<uint32_t, 8>;
FeatureSet features_of(std::span<const Token> tokens);
constexpr bool is_single_token(uint32_t feature) { return feature >> 31 == 0; }

/// The Dice coefficient of two sorted sets, from 0 to 1. It is 1 if both are empty.
float dice_coefficient(std::span<const uint32_t> a, std::span<const uint32_t> b);

}  // namespace profpipe::match
