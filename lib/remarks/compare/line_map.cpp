#include "remarks/compare/line_map.h"

#include <algorithm>

namespace profpipe::remarks {
namespace {

using Place = std::pair<uint32_t, uint32_t>;  // A line and a column.
using PlacesByFile = std::map<std::string_view, std::set<Place>>;

PlacesByFile places_of(const Set& remarks) {
  PlacesByFile places;
  Remark remark;
  for (uint32_t number = 0; number < remarks.size(); ++number) {
    remarks.expand(number, remark, /*with_arguments=*/false);
    if (const auto& at = remark.location; at && at->line > 0)
      places[at->file].emplace(at->line, at->column);
  }
  return places;
}

/// The diff of another file or version sends the remarks of unchanged lines to places without any.
bool fits(const source::FileDiff& diff, const std::set<Place>& before,
          const std::set<Place>& after) {
  constexpr size_t kFewPlaces = 3;
  size_t unchanged = 0;
  size_t found_moved = 0;
  size_t found_in_place = 0;
  for (const auto& [line, column] : before) {
    const source::SourceLine now = diff.before[line];
    if (now.is_changed) continue;
    ++unchanged;
    found_moved += after.count({now.other, column});
    found_in_place += after.count({line, column});
  }
  return found_moved >= found_in_place &&
         (found_moved > 0 || unchanged < kFewPlaces || after.empty());
}

}  // namespace

LineMap::LineMap(const Set& old_remarks, const Set& new_remarks, const FileMap& files,
                 const Warn& warn)
    : files_(files) {
  for (const SourceLocation& file : old_remarks.files()) {
    if (const source::FileDiff* diff = files.diff_of(file.file)) diffs_[file.file] = diff;
  }
  if (diffs_.empty()) return;
  PlacesByFile before = places_of(old_remarks);
  PlacesByFile after = places_of(new_remarks);
  FewWarnings unused(warn);
  std::erase_if(diffs_, [&](const auto& entry) {
    const auto& [file, diff] = entry;
    if (fits(*diff, before[file], after[files({file}).file])) return false;
    unused(concat(diff->origin, ": this diff is not used for ", excerpt(file),
                  ", because the remarks did not move as it says"));
    return true;
  });
  unused.finish("files for which the diff is not used");
}

void LineMap::add_anchor(const SourceLocation& from, const SourceLocation& to,
                         std::string_view function) {
  if (from.line == 0 || to.line == 0) return;
  anchors_[from.file]
      .try_emplace(from.line, Anchor{int64_t{to.line} - from.line, {}})
      .first->second.functions.insert(function);
}

std::optional<SourceLocation> LineMap::exactly(const SourceLocation& location) const {
  const auto diff = diffs_.find(location.file);
  if (diff == diffs_.end() || location.line == 0) return std::nullopt;
  const source::SourceLine line = diff->second->before[location.line];
  if (line.is_changed) return std::nullopt;
  SourceLocation moved = files_(location);
  moved.line = line.other;
  return moved;
}

SourceLocation LineMap::operator()(const SourceLocation& location,
                                   std::string_view function) const {
  SourceLocation moved = files_(location);
  if (location.line == 0) return moved;
  const auto file = anchors_.find(location.file);
  if (const auto diff = diffs_.find(location.file); diff != diffs_.end()) {
    const source::SourceLine line = diff->second->before[location.line];
    // A changed line goes to the start of its change, unless an anchor shows where it is.
    if (!line.is_changed || file == anchors_.end() || !file->second.contains(location.line)) {
      moved.line = std::max(line.other, 1U);
      return moved;
    }
  }
  if (file == anchors_.end()) return moved;
  // The anchor at or above the line is used, unless only the one below belongs to `function`.
  const auto below = file->second.upper_bound(location.line);
  auto anchor = below == file->second.begin() ? below : std::prev(below);
  if (anchor->first != location.line && !anchor->second.functions.contains(function) &&
      below != file->second.end() && below->second.functions.contains(function)) {
    anchor = below;
  }
  moved.line = static_cast<uint32_t>(std::max<int64_t>(1, location.line + anchor->second.shift));
  return moved;
}

}  // namespace profpipe::remarks
