#include "remarks/compare/line_map.h"

#include <algorithm>

#include "support/text.h"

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
      places[full_name(*at)].emplace(at->line, at->column);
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

/// The added line that shares most of its start and end with a removed one, if that is at least
/// half of it. Otherwise the line of the same change that is nearest to `estimate`.
uint32_t replacement_of(const source::FileDiff& diff, const source::SourceLine& removed,
                        uint32_t estimate) {
  constexpr uint32_t kMostCompared = 200;
  const std::string_view old_text = trim(removed.text.value_or(""));
  std::optional<uint32_t> best;
  size_t most = old_text.size() / 2;
  uint32_t end = removed.other;
  for (; end - removed.other < kMostCompared && diff.after[end].is_changed; ++end) {
    const std::string_view text = trim(diff.after[end].text.value_or(""));
    const size_t start = std::ranges::mismatch(old_text, text).in1 - old_text.begin();
    const size_t ending =
        std::mismatch(old_text.rbegin(), old_text.rend(), text.rbegin(), text.rend()).first -
        old_text.rbegin();
    if (start + ending <= most) continue;
    most = start + ending;
    best = end;
  }
  return best.value_or(std::clamp(estimate, removed.other, std::max(removed.other + 1, end) - 1));
}

}  // namespace

LineMap::LineMap(const Set& old_remarks, const Set& new_remarks, const FileMap& files,
                 const Warn& warn)
    : files_(files) {
  std::vector<SourceLocation> changed = old_remarks.files();
  std::erase_if(changed,
                [&](const SourceLocation& file) { return files.diff_of(file) == nullptr; });
  if (changed.empty()) return;
  std::ranges::sort(changed);
  PlacesByFile before = places_of(old_remarks);
  PlacesByFile after = places_of(new_remarks);
  FewWarnings unused(warn);
  for (const SourceLocation& file : changed) {
    const source::FileDiff* diff = files.diff_of(file);
    if (fits(*diff, before[full_name(file)], after[full_name(files(file))])) {
      diffs_[full_name(file)] = diff;
    } else {
      unused(concat(diff->origin, ": this diff is not used for ", excerpt(file.file),
                    ", because the remarks did not move as it says"));
    }
  }
  unused.finish("files for which the diff is not used");
}

void LineMap::add_anchor(const SourceLocation& from, const SourceLocation& to,
                         std::string_view function) {
  if (from.line == 0 || to.line == 0) return;
  anchors_[full_name(from)]
      .try_emplace(from.line, Anchor{int64_t{to.line} - from.line, {}})
      .first->second.functions.insert(function);
}

std::optional<SourceLocation> LineMap::exactly(const SourceLocation& location) const {
  const auto diff = diffs_.find(full_name(location));
  if (diff == diffs_.end() || location.line == 0) return std::nullopt;
  const source::SourceLine line = diff->second->before[location.line];
  if (line.is_changed) return std::nullopt;
  SourceLocation moved = files_(location);
  moved.line = line.other;
  return moved;
}

uint32_t LineMap::by_anchors(const SourceLocation& location, std::string_view function) const {
  const auto file = anchors_.find(full_name(location));
  if (file == anchors_.end()) return location.line;
  // The anchor at or above the line is used, unless only the one below belongs to `function`.
  const auto below = file->second.upper_bound(location.line);
  auto anchor = below == file->second.begin() ? below : std::prev(below);
  if (anchor->first != location.line && !anchor->second.functions.contains(function) &&
      below != file->second.end() && below->second.functions.contains(function)) {
    anchor = below;
  }
  return static_cast<uint32_t>(std::max<int64_t>(1, location.line + anchor->second.shift));
}

SourceLocation LineMap::operator()(const SourceLocation& location,
                                   std::string_view function) const {
  SourceLocation moved = files_(location);
  if (location.line == 0) return moved;
  moved.line = by_anchors(location, function);
  if (const auto diff = diffs_.find(full_name(location)); diff != diffs_.end()) {
    const source::SourceLine line = diff->second->before[location.line];
    moved.line = line.is_changed ? replacement_of(*diff->second, line, moved.line) : line.other;
  }
  return moved;
}

}  // namespace profpipe::remarks
