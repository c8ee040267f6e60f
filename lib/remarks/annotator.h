#pragma once

#include <string>
#include <vector>

#include "names/string_table.h"
#include "remarks/remark.h"

namespace profpipe::remarks {

/// Adds to the remarks of one file, in their order, what would be lost once they leave it.
///
/// Only order ties "loop not vectorized" to the analysis remarks that explain it: they come just
/// before. And only the user knows the directory that relative paths start from.
class Annotator {
 public:
  /// With an empty `build_directory`, paths stay as they are.
  explicit Annotator(std::string build_directory);

  /// What it adds lasts until the next call.
  void annotate(Remark& remark);

 private:
  void anchor(std::optional<SourceLocation>& location);

  std::string build_directory_;
  std::string real_directory_;  // Where ".." starts from, which differs behind a link.
  names::StringTable storage_;
  std::string function_;
  std::vector<Reason> waiting_;
};

}  // namespace profpipe::remarks
