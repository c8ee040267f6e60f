#include "remarks/compare.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/text.h"
#include "names/suffix.h"

namespace profpipe::remarks {
namespace {

/// A 128-bit hash of what alike remarks share, which as text is mostly long names.
using Likeness = std::pair<uint64_t, uint64_t>;

Likeness likeness(const Remark& remark, bool with_numbers) {
  llvm::SmallString<1024> key;
  key += static_cast<char>(remark.type);
  const auto add = [&](std::string_view text) { (key += text) += '\0'; };
  for (const std::string_view text :
       {remark.pass, remark.name, names::without_suffixes(remark.function),
        remark.place.value_or(Place()).file})
    add(text);
  for (const Argument& argument : remark.arguments) {
    const bool is_place =
        argument.key == "Line" || argument.key == "Column" || argument.key == "Disc";
    if (is_place || (!with_numbers && parse_number<double>(argument.value))) continue;
    add(argument.key);
    add(argument.is_symbol() ? names::without_suffixes(argument.value) : argument.value);
  }
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(key.str()));
  return {hash.low64, hash.high64};
}

struct Member {
  uint32_t number;  // In its set.
  Place place;
};

struct Group {
  std::vector<Member> before;
  std::vector<Member> after;
};

std::vector<Group> group_alike(const Set& old_remarks, const Set& new_remarks) {
  llvm::DenseMap<Likeness, size_t> indexes;
  std::vector<Group> groups;
  Remark remark;
  const auto add = [&](const Set& remarks, std::vector<Member> Group::* side) {
    for (const uint32_t number : remarks.order()) {
      remarks.expand(number, remark);
      const auto [index, is_new] = indexes.try_emplace(likeness(remark, true), groups.size());
      if (is_new) groups.emplace_back();
      (groups[index->second].*side).push_back({number, remark.place.value_or(Place())});
    }
  };
  add(old_remarks, &Group::before);
  add(new_remarks, &Group::after);
  return groups;
}

/// Where the lines of each file have gone, going by the remarks that are alike and as many as
/// before.
class LineShifts {
 public:
  explicit LineShifts(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      if (group.before.size() != group.after.size()) continue;
      for (size_t i = 0; i < group.before.size(); ++i) {
        const Place from = group.before[i].place;
        const Place to = group.after[i].place;
        if (from.line != 0 && to.line != 0)
          shifts_[from.file].try_emplace(from.line, int64_t{to.line} - from.line);
      }
    }
  }

  Place operator()(Place place) const {
    const auto file = shifts_.find(place.file);
    if (file == shifts_.end() || place.line == 0) return place;
    auto anchor = file->second.upper_bound(place.line);
    if (anchor != file->second.begin()) --anchor;
    place.line = static_cast<uint32_t>(std::max<int64_t>(1, place.line + anchor->second));
    return place;
  }

 private:
  std::map<std::string_view, std::map<uint32_t, int64_t>> shifts_;
};

/// Removes from both sides the members that agree in `key(member, is_old)`.
void cancel(Group& group, const auto& key) {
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
  std::vector<Group> groups = group_alike(old_remarks, new_remarks);
  const LineShifts shifted(groups);
  const auto place_now = [&](const Member& member, bool is_old) {
    return is_old ? shifted(member.place) : member.place;
  };
  Differences differences;
  llvm::DenseMap<Likeness, int64_t> missed_gained;
  for (Group& group : groups) {
    if (group.before.size() == group.after.size()) continue;
    cancel(group, place_now);
    cancel(group, [](const Member& member, bool) { return member.place.column; });
    cancel(group, [](const Member&, bool) { return 0; });
    for (const bool is_old : {true, false}) {
      for (const Member& member : is_old ? group.before : group.after) {
        Remark& changed = differences.remarks.emplace_back();
        (is_old ? old_remarks : new_remarks).expand(member.number, changed);
        changed.change = is_old ? Change::kRemoved : Change::kAdded;
        if (changed.place) changed.place = place_now(member, is_old);
        for (Reason& reason : changed.reasons) {
          if (is_old && reason.place) reason.place = shifted(*reason.place);
        }
        if (changed.is_missed()) missed_gained[likeness(changed, false)] += is_old ? -1 : 1;
      }
    }
  }
  for (const auto& [key, gained] : missed_gained)
    differences.regressions += std::max<int64_t>(gained, 0);
  std::ranges::stable_sort(differences.remarks, {}, &Remark::place);
  return differences;
}

}  // namespace profpipe::remarks
