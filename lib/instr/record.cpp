#include "instr/record.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::instr {

std::string describe(Flags flags) {
  std::string text = (flags & kIrLevel) != 0 ? "IR-level" : "front-end";
  if ((flags & kEntryFirst) != 0) text += ", entry-first";
  if ((flags & kLoopEntries) != 0) text += ", with loop entries";
  if ((flags & kByteCounters) != 0) text += ", with byte counters";
  if ((flags & kEntryOnly) != 0) text += ", for entries only";
  return text;
}

uint64_t Record::total() const {
  uint64_t sum = 0;
  for (const uint64_t counter : counters) sum = llvm::SaturatingAdd(sum, counter);
  return sum;
}

void Record::take_mark() {
  mark = Mark::kNone;
  if (counters.front() <= kMaxCount) return;
  mark = std::exchange(counters.front(), 0) == UINT64_MAX ? Mark::kHot : Mark::kWarm;
}

void combine_values(std::vector<ValueCount>& values) {
  std::ranges::sort(values, {}, &ValueCount::key);
  size_t kept = 0;
  for (const ValueCount& value : values) {
    if (kept > 0 && values[kept - 1].key() == value.key()) {
      values[kept - 1].count = llvm::SaturatingAdd(values[kept - 1].count, value.count);
    } else {
      values[kept++] = value;
    }
  }
  values.resize(kept);
}

void sort_values(std::vector<ValueCount>& values) {
  combine_values(values);
  std::ranges::sort(values, {}, [](const ValueCount& value) {
    return std::tuple(value.kind, value.site, ~value.count, value.value);
  });
}

}  // namespace profpipe::instr
