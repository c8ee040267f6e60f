// Finds the files that the relative paths in remarks stand for.
//
// Such a path need not start from the directory of the compile. clang shortens an absolute path by
// all that it shares with that directory, so the path may start from any directory above it.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>

#include "remarks/remark.h"

namespace profpipe::remarks {

/// Where the relative paths of one file of remarks start from.
struct Base {
  std::string given;  // By the user. If there is one, `file` is rewritten and no `path` is added.
  std::string found;  // From the build tree. If both are empty, paths stay as they are.

  bool operator==(const Base&) const = default;
};

class PathResolver {
 public:
  /// The strings that this adds to `remark` last until it is called with another base.
  void resolve(const Base& base, Remark& remark);

 private:
  std::string find(std::string_view file) const;

  Base base_;
  llvm::StringMap<std::string> found_;
};

}  // namespace profpipe::remarks
