// Parses the JSON of gcc -fsave-optimization-record as it is read.
//
// The file is a list of three items: the compiler's version, the tree of passes, and the records.
// A record of the kind "scope" has others as its children. Keys come in any order.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/input.h"

namespace profpipe::remarks::gcc {

struct Location {
  std::string file;  // Empty if there is no location.
  uint32_t line = 0;
  uint32_t column = 0;
};

/// A part of a message.
struct Item {
  enum class Type : uint8_t { kText, kFunction, kStatement, kExpression };

  Type type = Type::kText;
  std::string text = {};
  Location location = {};
};

/// A function of an inlining chain, and the call in it that leads to the function before.
struct Link {
  std::string function;
  Location site;
};

struct Record {
  std::string kind;
  std::string pass;
  std::string function;  // The symbol. A pass over the whole unit gives none.
  std::string emitter;   // The function of GCC that wrote the record.
  Location location;
  std::vector<Item> message;
  std::vector<Link> chain;  // From the innermost function outwards, by their readable names.
  std::optional<uint64_t> count;
  std::string quality;     // Of the count.
  bool is_nested = false;  // Whether it is within a scope.
};

/// Visits the records of a file, or of several that were joined. Children come before their scope.
void parse(io::Input& input, const std::function<void(Record&)>& visit);

}  // namespace profpipe::remarks::gcc
