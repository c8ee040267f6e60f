#pragma once

#include <string>
#include <vector>

#include "names/string_table.h"
#include "remarks/remark.h"

namespace profpipe::remarks {

/// Adds reasons to the remarks of one file, which must be given in file order.
///
/// The only link between "loop not vectorized" and the analysis remarks that explain it is that
/// they directly precede it, which is lost once remarks are filtered or sorted.
class Annotator {
 public:
  /// The strings that this adds to `remark` are valid until the next call.
  void annotate(Remark& remark);

  /// Whether a missed loop would get reasons if it came next in the same function.
  bool has_pending_reasons() const { return !pending_reasons_.empty(); }

 private:
  names::StringTable storage_;
  std::string function_;
  std::vector<Reason> pending_reasons_;
};

}  // namespace profpipe::remarks
