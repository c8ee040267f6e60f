// Makes remarks self-contained before they are separated from their file.
#pragma once

#include <string>
#include <vector>

#include "names/string_table.h"
#include "remarks/remark.h"

namespace profpipe::remarks {

/// Whether the remark is from the loop vectorizer, and so may give or have reasons.
bool is_about_loop(const Remark& remark);

/// Adds reasons and resolved paths to the remarks of one file, which must be given in file order.
///
/// The only link between "loop not vectorized" and the analysis remarks that explain it is that
/// they directly precede it. Relative paths start from a build directory that only the user knows.
class Annotator {
 public:
  /// With an empty `build_directory`, paths stay as they are.
  explicit Annotator(std::string build_directory);

  /// The strings that this adds to `remark` are valid until the next call.
  void annotate(Remark& remark);

  /// Whether a missed loop would get reasons if it came next in the same function.
  bool has_pending_reasons() const { return !pending_reasons_.empty(); }

 private:
  void resolve_path(std::optional<SourceLocation>& location);

  std::string build_directory_;
  // The build directory with symbolic links resolved, which is where ".." starts from.
  std::string real_directory_;
  names::StringTable storage_;
  std::string function_;
  std::vector<Reason> pending_reasons_;
};

}  // namespace profpipe::remarks
