#include "remarks/compare.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "io/text.h"
#include "names/suffix.h"

namespace profpipe::remarks {
namespace {

std::string likeness_key(const Remark& remark, bool with_numbers) {
  std::string key(1, static_cast<char>(remark.type));
  const auto add = [&](std::string_view text) { key.append(text) += '\0'; };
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
  return key;
}

struct Group {
  std::vector<const Remark*> before;
  std::vector<const Remark*> after;
};

/// Where the lines of each file have gone, going by the remarks that are alike and as many as
/// before.
class LineShifts {
 public:
  explicit LineShifts(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      if (group.before.size() != group.after.size()) continue;
      for (size_t i = 0; i < group.before.size(); ++i) {
        const Place from = group.before[i]->place.value_or(Place());
        const Place to = group.after[i]->place.value_or(Place());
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

/// Removes from both sides the remarks that agree in `key(remark, is_old)`.
void cancel(Group& group, const auto& key) {
  std::map<decltype(key(*group.before.front(), true)), std::array<size_t, 2>> counts;
  for (const Remark* remark : group.before) ++counts[key(*remark, true)][0];
  for (const Remark* remark : group.after) ++counts[key(*remark, false)][1];
  const auto is_matched = [&](const Remark* remark, bool is_old) {
    size_t& others = counts[key(*remark, is_old)][is_old ? 1 : 0];
    return std::exchange(others, std::max<size_t>(others, 1) - 1) > 0;
  };
  std::erase_if(group.before, [&](const Remark* remark) { return is_matched(remark, true); });
  std::erase_if(group.after, [&](const Remark* remark) { return is_matched(remark, false); });
}

}  // namespace

Differences compare(const std::vector<Remark>& old_remarks,
                    const std::vector<Remark>& new_remarks) {
  std::unordered_map<std::string, size_t> places;
  std::vector<Group> groups;
  const auto group_of = [&](const Remark& remark) -> Group& {
    const auto [place, is_new] = places.try_emplace(likeness_key(remark, true), groups.size());
    return is_new ? groups.emplace_back() : groups[place->second];
  };
  for (const Remark& remark : old_remarks) group_of(remark).before.push_back(&remark);
  for (const Remark& remark : new_remarks) group_of(remark).after.push_back(&remark);

  const LineShifts shifted(groups);
  const auto place_now = [&](const Remark& remark, bool is_old) {
    return is_old ? shifted(remark.place.value_or(Place())) : remark.place.value_or(Place());
  };
  Differences differences;
  std::unordered_map<std::string, int64_t> missed_gained;
  for (Group& group : groups) {
    if (group.before.size() == group.after.size()) continue;
    cancel(group, place_now);
    cancel(group,
           [&](const Remark& remark, bool is_old) { return place_now(remark, is_old).column; });
    cancel(group, [](const Remark&, bool) { return 0; });
    for (const bool is_old : {true, false}) {
      for (const Remark* remark : is_old ? group.before : group.after) {
        Remark& changed = differences.remarks.emplace_back(*remark);
        changed.change = is_old ? Change::kRemoved : Change::kAdded;
        if (changed.place) changed.place = place_now(*remark, is_old);
        for (Reason& reason : changed.reasons) {
          if (is_old && reason.place) reason.place = shifted(*reason.place);
        }
        if (remark->is_missed()) missed_gained[likeness_key(*remark, false)] += is_old ? -1 : 1;
      }
    }
  }
  for (const auto& [key, gained] : missed_gained)
    differences.regressions += std::max<int64_t>(gained, 0);
  std::ranges::stable_sort(differences.remarks, {}, &Remark::place);
  return differences;
}

}  // namespace profpipe::remarks
