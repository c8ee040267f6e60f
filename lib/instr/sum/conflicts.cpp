#include "instr/sum/conflicts.h"

#include <numeric>

#include "instr/sum/accumulator.h"

namespace profpipe::instr {
namespace {

std::string describe_layout(const Record& record, const std::vector<std::string>& inputs) {
  const uint64_t sites = std::reduce(record.sites.begin(), record.sites.end(), uint64_t{0});
  return concat(counted(record.counters.size(), "counter"),
                record.mark == Mark::kNone ? "" : ", a warm or hot mark",
                record.bitmap.empty() ? "" : ", " + counted(record.bitmap.size(), "bitmap byte"),
                sites == 0 ? "" : ", " + counted(sites, "value site"), " (",
                kind::describe(record.origin, inputs), ")");
}

/// Of equally heavy records the last stays, which has the most counters, bitmap bytes or sites.
Record& choose(std::span<Record> rivals, kind::OnConflict rule) {
  if (rule == kind::OnConflict::kFirst)
    return *std::ranges::min_element(rivals, {}, &Record::origin);
  return *std::ranges::max_element(rivals.rbegin(), rivals.rend(), {}, &Record::total);
}

}  // namespace

void settle_conflicts(Profile& profile, const kind::Context& context) {
  const kind::OnConflict rule = context.policy.on_conflict;
  FewWarnings details(context.warn);
  size_t conflicts = 0;
  const auto identity = [](const Record& record) { return std::pair(record.name, record.hash); };
  for_each_group(profile.records, identity, [&](std::span<Record> rivals) {
    if (rivals.size() == 1) return;
    ++conflicts;
    Record& kept = choose(rivals, rule);
    std::string text = concat(excerpt(context.pool.text(kept.name)), " with hash ", kept.hash,
                              " has a conflict: ", describe_layout(kept, context.inputs));
    for (Record& rival : rivals) {
      if (&rival == &kept) continue;
      text += " against " + describe_layout(rival, context.inputs);
      if (rival.counters.size() == kept.counters.size() && rival.mark == kept.mark)
        add_record(kept, rival, 1);
      rival.name = Name::kNone;
    }
    sort_values(kept.values);
    details(text + (rule == kind::OnConflict::kFail ? "" : "; the first of these layouts stays"));
  });
  if (conflicts == 0) return;
  details.finish("conflicts");
  if (rule == kind::OnConflict::kFail)
    throw CheckFailed(counted(conflicts, "function"), " with one hash but different layouts");
  std::erase_if(profile.records, [](const Record& record) { return record.name == Name::kNone; });
}

}  // namespace profpipe::instr
