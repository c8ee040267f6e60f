// Splits a function name into scopes, base name, template arguments and signature, so that names
// can be compared part by part.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "names/demangle/builtin.h"

namespace profpipe::names {

/// The parts of a demangled name. Compiler suffixes, ABI tags and the return type are left out.
struct Structure {
  struct Part {
    std::string name;  // "vector", "operator<", "'lambda'"
    // The template arguments, such as "int, char". For a function that encloses a local name, its
    // parameters are included too.
    std::string arguments;
  };

  std::string special;      // "vtable for " and the like.
  std::vector<Part> parts;  // The scopes, outermost first, and then the base name. Never empty.
  /// Parameters, qualifiers, and which variant of a constructor. In Rust, the instantiating crate.
  std::string signature;
};

class StructureParser {
 public:
  StructureParser();
  ~StructureParser();

  /// A name that is not mangled becomes a single part. Without `details`, the arguments and the
  /// signature are left empty.
  Structure parse(std::string_view name, bool details = true);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
  BuiltinDemangler builtin_{Style::kNoParams};
};

}  // namespace profpipe::names
