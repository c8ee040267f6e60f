#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "names/demangle/builtin.h"

namespace profpipe::names {

/// A demangled name in pieces. Compiler suffixes, ABI tags and the return type are left out.
struct Structure {
  struct Part {
    std::string name;       // "vector", "operator<", "'lambda'"
    std::string arguments;  // "int, char"; for a function around a local name, its parameters too.
  };

  std::string special;      // "vtable for " and the like.
  std::vector<Part> parts;  // The scopes, outermost first, and then the base name. Never empty.
  std::string signature;    // Parameters, qualifiers, and which variant of a constructor.
};

class StructureParser {
 public:
  StructureParser();
  ~StructureParser();

  /// A name that is not mangled is one part. Without `details`, arguments and signature are empty.
  Structure parse(std::string_view name, bool details = true);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
  BuiltinDemangler builtin_{Style::kNoParams};
};

}  // namespace profpipe::names
