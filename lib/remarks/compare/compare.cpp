#include "remarks/compare/compare.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <utility>

#include "remarks/compare/reversals.h"

namespace profpipe::remarks {
namespace {

using kind::kNew;
using kind::kOld;
using kind::Side;

/// The remarks that are equivalent, as indexes into the set of each build.
using Group = std::array<std::vector<uint32_t>, 2>;

/// Remarks are equivalent if they have the same fingerprint and belong to the same reversal.
using GroupKey = std::pair<Fingerprint, uint32_t>;

/// Removes from both sides the members that agree in `key(side, number)`.
void remove_matching_pairs(Group& group, const auto& key) {
  std::map<decltype(key(kOld, 0)), std::array<size_t, 2>> counts;
  for (const Side side : {kOld, kNew}) {
    for (const uint32_t number : group[side]) ++counts[key(side, number)][side];
  }
  for (const Side side : {kOld, kNew}) {
    std::erase_if(group[side], [&](uint32_t number) {
      size_t& others = counts[key(side, number)][side == kOld ? kNew : kOld];
      return std::exchange(others, std::max<size_t>(others, 1) - 1) > 0;
    });
  }
}

class Comparer {
 public:
  Comparer(const Set& old_remarks, const Set& new_remarks, const kind::CompareSettings& settings)
      : builds_{&old_remarks, &new_remarks},
        settings_(settings),
        files_(old_remarks.files(), new_remarks.files(), settings.prefix_map, settings.diff),
        lines_(old_remarks, new_remarks, files_, settings.warn),
        reversals_(find_reversals(builds_, files_, fingerprint_, lines_)) {}

  Differences run() {
    std::vector<Group> groups = form_groups();
    hint_if_unrelated(groups);
    const auto is_unchanged = [](const Group& one) { return one[kOld].size() == one[kNew].size(); };
    if (std::ranges::all_of(groups, is_unchanged)) return {};
    for (const Group& group : groups) {
      if (is_unchanged(group)) add_anchors(group);
    }
    for (Group& group : groups) {
      if (!is_unchanged(group)) add_differences(group);
    }
    for (const auto& [key, gained] : missed_gained_)
      result_.regressions += std::max<int64_t>(gained, 0);
    std::ranges::stable_sort(result_.remarks, {}, &Remark::location);
    return std::move(result_);
  }

 private:
  /// The result lasts until the next call for the same side.
  Remark& expand(Side side, uint32_t number, bool with_arguments = true) {
    builds_[side]->expand(number, expanded_[side], with_arguments);
    return expanded_[side];
  }

  GroupKey key_of(Side side, uint32_t number, bool with_numbers) {
    const Remark& remark = expand(side, number);
    std::string_view file;
    if (remark.location)
      file = full_name(side == kOld ? files_(*remark.location) : *remark.location);
    return {fingerprint_(remark, file, with_numbers), reversals_[side][number]};
  }

  std::vector<Group> form_groups() {
    llvm::DenseMap<GroupKey, uint32_t> indexes;
    std::vector<Group> groups;
    for (const Side side : {kOld, kNew}) {
      for (const uint32_t number : builds_[side]->order()) {
        const auto [index, is_new] = indexes.try_emplace(key_of(side, number, true), groups.size());
        if (is_new) groups.emplace_back();
        groups[index->second][side].push_back(number);
      }
    }
    return groups;
  }

  void hint_if_unrelated(const std::vector<Group>& groups) const {
    constexpr size_t kFewRemarks = 10;
    const auto is_common = [](const Group& one) {
      return !one[kOld].empty() && !one[kNew].empty();
    };
    if (std::ranges::any_of(groups, is_common)) return;
    const std::vector<SourceLocation> before = builds_[kOld]->files();
    const std::vector<SourceLocation> after = builds_[kNew]->files();
    if (builds_[kNew]->empty() && !builds_[kOld]->empty()) {
      settings_.warn(settings_.inputs[kNew] + " has no remarks, so nothing can be newly missed");
    } else if (!before.empty() && !after.empty() && !files_.has_common_file()) {
      settings_.warn(concat("the two sides have no source file in common: one has ",
                            printable(std::ranges::min(before).file), " and the other ",
                            printable(std::ranges::min(after).file), "; try --prefix-map OLD=NEW"));
    } else if (std::min(builds_[kOld]->size(), builds_[kNew]->size()) > kFewRemarks) {
      settings_.warn(
          "the two sides have no remark in common; are they of one program and compiler?");
    }
  }

  /// A callee's location shows where its definition has moved, even if that has no remarks.
  void add_anchors(const Group& group) {
    for (const auto [old_number, new_number] : llvm::zip(group[kOld], group[kNew])) {
      const Remark& before = expand(kOld, old_number);
      const Remark& after = expand(kNew, new_number);
      if (before.location && after.location)
        lines_.add_anchor(*before.location, *after.location, before.function);
      for (const auto [from, to] : llvm::zip(before.arguments, after.arguments)) {
        if (from.is_symbol() && from.location && to.location &&
            full_name(files_(*from.location)) == full_name(*to.location))
          lines_.add_anchor(*from.location, *to.location, from.value);
      }
    }
  }

  void move_to_new_build(Remark& remark) {
    const auto move = [&](std::optional<SourceLocation>& location, std::string_view function) {
      if (!location) return;
      location = lines_(*location, function);
      for (std::string_view* text : {&location->file, &location->path})
        *text = result_.storage[result_.storage.add(*text).number];
    };
    move(remark.location, remark.function);
    for (Argument& argument : remark.arguments)
      move(argument.location, argument.is_symbol() ? argument.value : remark.function);
    for (Reason& reason : remark.reasons) move(reason.location, remark.function);
  }

  void add_differences(Group& group) {
    const auto place_now = [&](Side side, uint32_t number) {
      const Remark& remark = expand(side, number, /*with_arguments=*/false);
      SourceLocation at = remark.location.value_or(SourceLocation());
      if (side == kOld && remark.location) at = lines_(at, remark.function);
      return std::pair(at.line, at.column);
    };
    remove_matching_pairs(group, place_now);
    remove_matching_pairs(group,
                          [&](Side side, uint32_t one) { return place_now(side, one).second; });
    remove_matching_pairs(group, [](Side, uint32_t) { return 0; });
    for (const Side side : {kOld, kNew}) {
      for (const uint32_t number : group[side]) {
        Remark& changed = result_.remarks.emplace_back(expand(side, number));
        changed.change = side == kOld ? Change::kRemoved : Change::kAdded;
        if (side == kOld) move_to_new_build(changed);
        if (changed.is_missed() && (settings_.includes_bookkeeping || !changed.is_bookkeeping()))
          missed_gained_[key_of(side, number, false)] += side == kOld ? -1 : 1;
      }
    }
  }

  std::array<const Set*, 2> builds_;
  const kind::CompareSettings& settings_;
  Fingerprinter fingerprint_;
  FileMap files_;
  LineMap lines_;
  Reversals reversals_;
  std::array<Remark, 2> expanded_;
  llvm::DenseMap<GroupKey, int64_t> missed_gained_;
  Differences result_;
};

}  // namespace

Differences compare(const Set& old_remarks, const Set& new_remarks,
                    const kind::CompareSettings& settings) {
  return Comparer(old_remarks, new_remarks, settings).run();
}

}  // namespace profpipe::remarks
