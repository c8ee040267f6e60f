// Tells apart the functions that share a name, such as `main` or a static `init` in two files.
//
// A remark has only its function's name, and a location that may be in inlined code. The
// definitions come from other remarks. If a name has several, a remark belongs to the one in its
// own file. If none is in that file, the remark's function is unknown, and is not linked to any of
// them.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <span>

#include "site/remarks/table.h"

namespace profpipe::site {

class Namesakes {
 public:
  explicit Namesakes(Catalog& catalog) : catalog_(catalog) {}

  /// Ignores line 0, which is where the compiler puts a function that is only declared.
  void define(uint32_t function, Place place);

  /// Gives the catalog's functions their definitions, and each row the right one of its namesakes.
  void tell_apart(std::span<Row> rows);

 private:
  void assume_definitions(std::span<const Row> rows);

  Catalog& catalog_;
  llvm::DenseMap<std::pair<uint32_t, int32_t>, uint32_t> lines_;  // By function and file.
};

}  // namespace profpipe::site
