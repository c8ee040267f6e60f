#include "remarks/compare/compare.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "remarks/compare/fingerprint.h"

namespace profpipe::remarks {
namespace {

struct Member {
  uint32_t number;  // The index of the remark in its Set.
  SourceLocation location;
  std::string_view function;
};

struct Group {
  std::vector<Member> before;
  std::vector<Member> after;
};

std::vector<Group> group_by_fingerprint(const Set& old_remarks, const Set& new_remarks) {
  llvm::DenseMap<Fingerprint, size_t> indexes;
  std::vector<Group> groups;
  Remark remark;
  const auto add = [&](const Set& remarks, std::vector<Member> Group::* side) {
    for (const uint32_t number : remarks.order()) {
      remarks.expand(number, remark);
      const auto [index, is_new] = indexes.try_emplace(fingerprint(remark, true), groups.size());
      if (is_new) groups.emplace_back();
      (groups[index->second].*side)
          .push_back({number, remark.location.value_or(SourceLocation()), remark.function});
    }
  };
  add(old_remarks, &Group::before);
  add(new_remarks, &Group::after);
  return groups;
}

/// Estimates how the lines of each file moved between the builds. The anchors are the remarks whose
/// fingerprint occurs equally often in both.
class LineShifts {
 public:
  explicit LineShifts(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      if (group.before.size() != group.after.size()) continue;
      for (size_t i = 0; i < group.before.size(); ++i) {
        const SourceLocation from = group.before[i].location;
        const SourceLocation to = group.after[i].location;
        if (from.line == 0 || to.line == 0) continue;
        anchors_[from.file]
            .try_emplace(from.line, Anchor{int64_t{to.line} - from.line, {}})
            .first->second.functions.insert(group.before[i].function);
      }
    }
  }

  /// Shifts a line like the nearest anchor at or above it. The anchor below is used instead if only
  /// that one belongs to `function`.
  SourceLocation operator()(SourceLocation location, std::string_view function) const {
    const auto file = anchors_.find(location.file);
    if (file == anchors_.end() || location.line == 0) return location;
    const auto below = file->second.upper_bound(location.line);
    auto anchor = below == file->second.begin() ? below : std::prev(below);
    if (anchor->first != location.line && !anchor->second.functions.contains(function) &&
        below != file->second.end() && below->second.functions.contains(function)) {
      anchor = below;
    }
    location.line =
        static_cast<uint32_t>(std::max<int64_t>(1, location.line + anchor->second.shift));
    return location;
  }

 private:
  struct Anchor {
    int64_t shift;
    std::set<std::string_view> functions;  // The functions with remarks on the anchor's line.
  };

  std::map<std::string_view, std::map<uint32_t, Anchor>> anchors_;
};

/// Removes from both sides the members that agree in `key(member, is_old)`.
void remove_matching_pairs(Group& group, const auto& key) {
  std::map<decltype(key(Member(), true)), std::array<size_t, 2>> counts;
  for (const Member& member : group.before) ++counts[key(member, true)][0];
  for (const Member& member : group.after) ++counts[key(member, false)][1];
  const auto is_matched = [&](const Member& member, bool is_old) {
    size_t& others = counts[key(member, is_old)][is_old ? 1 : 0];
    return std::exchange(others, std::max<size_t>(others, 1) - 1) > 0;
  };
  std::erase_if(group.before, [&](const Member& member) { return is_matched(member, true); });
  std::erase_if(group.after, [&](const Member& member) { return is_matched(member, false); });
}

}  // namespace

Differences compare(const Set& old_remarks, const Set& new_remarks) {
  std::vector<Group> groups = group_by_fingerprint(old_remarks, new_remarks);
  const LineShifts shifted(groups);
  const auto location_now = [&](const Member& member, bool is_old) {
    return is_old ? shifted(member.location, member.function) : member.location;
  };
  Differences differences;
  llvm::DenseMap<Fingerprint, int64_t> missed_gained;
  for (Group& group : groups) {
    if (group.before.size() == group.after.size()) continue;
    remove_matching_pairs(group, location_now);
    remove_matching_pairs(group, [](const Member& member, bool) { return member.location.column; });
    remove_matching_pairs(group, [](const Member&, bool) { return 0; });
    for (const bool is_old : {true, false}) {
      for (const Member& member : is_old ? group.before : group.after) {
        Remark& changed = differences.remarks.emplace_back();
        (is_old ? old_remarks : new_remarks).expand(member.number, changed);
        changed.change = is_old ? Change::kRemoved : Change::kAdded;
        if (changed.location) changed.location = location_now(member, is_old);
        for (Reason& reason : changed.reasons) {
          if (is_old && reason.location)
            reason.location = shifted(*reason.location, member.function);
        }
        if (changed.is_missed()) missed_gained[fingerprint(changed, false)] += is_old ? -1 : 1;
      }
    }
  }
  for (const auto& [key, gained] : missed_gained)
    differences.regressions += std::max<int64_t>(gained, 0);
  std::ranges::stable_sort(differences.remarks, {}, &Remark::location);
  return differences;
}

}  // namespace profpipe::remarks
