// Evidence for a rename from the uses of two identifiers in a diff.
//
// A rename changes every line that uses the function, also in code that never ran and in tables of
// callbacks. So the runs of changes that remove the old identifier are those that add the new one.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

#include <string_view>

#include "source/diff.h"

namespace profpipe::match {

class Mentions {
 public:
  explicit Mentions(const source::Diff& diff);

  struct Overlap {
    float share = -1;  // The Dice coefficient, or -1 if it is unknown.
    size_t runs = 0;   // Those that do both.
  };

  /// Compares the runs that remove `from` with those that add `to`. The overlap is unknown unless
  /// several runs remove `from`, since one alone may be merely its definition. It is also unknown
  /// if both identifiers are too common to be compared quickly.
  Overlap compare(std::string_view from, std::string_view to) const;

 private:
  /// For each identifier, the sorted numbers of the runs that have it.
  using Index = llvm::StringMap<llvm::SmallVector<uint32_t, 2>>;

  static void add(std::string_view line, uint32_t run, Index& index);

  Index removed_;
  Index added_;
};

}  // namespace profpipe::match
