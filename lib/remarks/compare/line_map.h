// Tells where a line of the old build is in the new one.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "remarks/compare/file_map.h"
#include "remarks/set.h"

namespace profpipe::remarks {

/// The diff is exact for the lines that it leaves unchanged. A changed line becomes the most
/// similar of those that replace it. Otherwise the remarks that both builds have are anchors, and a
/// line moves as the nearest of them does.
class LineMap {
 public:
  /// A file of the diff that does not fit the remarks is not used, with a warning.
  LineMap(const Set& old_remarks, const Set& new_remarks, const FileMap& files, const Warn& warn);

  /// Notes that something about `function` has moved.
  void add_anchor(const SourceLocation& from, const SourceLocation& to, std::string_view function);

  bool has_diff(const SourceLocation& old) const { return diffs_.contains(full_name(old)); }

  /// The new location, if the diff shows that the line is unchanged.
  std::optional<SourceLocation> exactly(const SourceLocation& location) const;

  /// The best estimate for the new location of something about `function`.
  SourceLocation operator()(const SourceLocation& location, std::string_view function) const;

 private:
  struct Anchor {
    int64_t shift;
    std::set<std::string_view> functions;  // The functions with remarks on the anchor's line.
  };

  uint32_t by_anchors(const SourceLocation& location, std::string_view function) const;

  const FileMap& files_;
  std::map<std::string_view, const source::FileDiff*> diffs_;  // Both are keyed by old full name.
  std::map<std::string_view, std::map<uint32_t, Anchor>> anchors_;
};

}  // namespace profpipe::remarks
