// Tells what the new build calls each source file of the old one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "remarks/remark.h"
#include "source/diff.h"
#include "source/path.h"

namespace profpipe::remarks {

/// The name by which compare knows a file. Two files of a build tree can have one relative path.
inline std::string_view full_name(const SourceLocation& location) {
  return location.path.empty() ? location.file : location.path;
}

/// A file keeps its name if the new build has it too. Otherwise the prefix map and the renames of
/// the diff are applied. The files that are still left on one side show how the two checkouts
/// differ: pairs of them with the same ending vote for the prefixes before that ending.
class FileMap {
 public:
  /// The arguments are the results of Set::files(). Their strings and the diff must outlive this.
  FileMap(const std::vector<SourceLocation>& old_files,
          const std::vector<SourceLocation>& new_files, const source::PrefixMap& prefix_map,
          const source::Diff& diff);

  /// Returns an old location with the file and the full path that it has in the new build.
  SourceLocation operator()(SourceLocation location) const;

  /// The part of the diff that is about an old file, or null.
  const source::FileDiff* diff_of(const SourceLocation& old_file) const;

  bool has_common_file() const;

 private:
  struct File {
    std::string name;  // In the new build, as far as that is known.
    const source::FileDiff* diff = nullptr;
    const SourceLocation* counterpart = nullptr;
  };
  using Unpaired = std::map<std::string, const SourceLocation*>;  // New files, by mapped name.

  void find_diffs(const source::Diff& diff);
  void learn_prefixes(Unpaired& unpaired);

  std::vector<SourceLocation> new_files_;
  std::map<std::string_view, File> files_;  // By full name in the old build.
};

}  // namespace profpipe::remarks
