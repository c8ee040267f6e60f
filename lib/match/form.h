// Demangled names as lists of tokens, which can be compared and rewritten.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "names/demangle/structure.h"
#include "names/pool.h"
#include "names/string_table.h"

namespace profpipe::match {

using Token = uint32_t;
using Tokens = std::vector<Token>;

// Brackets around arguments are always balanced.
constexpr Token kOpen = 0;
constexpr Token kClose = 1;
constexpr Token kComma = 2;
constexpr Token kNoToken = UINT32_MAX;

/// a::b<int, c*>::f(long) is the name "a b < int , c * > f" and the signature "long".
struct Form {
  Tokens name;
  Tokens signature;

  /// The tokens of the name outside all brackets: the scopes, and last the base name.
  Tokens path() const;

  /// The others, without those brackets.
  Tokens arguments() const;
};

class Lexicon {
 public:
  explicit Lexicon(const names::Pool& pool);

  /// The name must have a text.
  Form form(names::Name name);

  /// The last token of a name's path, or kNoToken if only its GUID is known.
  Token base(names::Name name);

  std::string spell(std::span<const Token> tokens) const;

  /// From 0 to 1: how many words two identifiers share, as "parse_int" and "ParseInteger" do one.
  float likeness(Token a, Token b) const;

 private:
  Token base_token(const names::Structure& structure);
  void append(std::string_view text, Tokens& tokens);

  const names::Pool& pool_;
  names::StructureParser parser_;
  names::StringTable tokens_;
  std::vector<Token> bases_;  // By Name.
};

uint64_t hash_of(std::span<const Token> tokens);

/// A list's tokens and its neighbouring pairs of them, as a sorted set.
using Features = llvm::SmallVector<uint32_t, 8>;
Features features_of(std::span<const Token> tokens);
constexpr bool is_single_token(uint32_t feature) { return feature >> 31 == 0; }

/// From 0 to 1: the share that two sorted sets have in common. Two empty ones are alike.
float overlap(std::span<const uint32_t> a, std::span<const uint32_t> b);

}  // namespace profpipe::match
