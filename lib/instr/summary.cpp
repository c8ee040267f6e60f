#include "instr/summary.h"

namespace profpipe::instr {

Summary summarize(std::span<const Record> records,
                  const std::function<bool(const Record&)>& is_included) {
  Summary summary;
  std::vector<uint64_t> counts;
  for (const Record& record : records) {
    if (record.mark != Mark::kNone || !is_included(record)) continue;
    ++summary.functions;
    summary.counters += record.counters.size();
    for (size_t i = 0; i < record.counters.size(); ++i) {
      const uint64_t count = record.counters[i];
      if (count == 0) continue;
      uint64_t& most = i == 0 ? summary.max_first_counter : summary.max_other_counter;
      most = std::max(most, count);
      summary.total += count;
      counts.push_back(count);
    }
  }
  summary.cutoffs = kind::cutoffs_of(counts, summary.total);
  return summary;
}

}  // namespace profpipe::instr
