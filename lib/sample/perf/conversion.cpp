#include "sample/perf/conversion.h"

#include "sample/perf/branches/ranges.h"
#include "sample/perf/symbolization.h"
#include "sample/perf/timer/estimation.h"
#include "support/text.h"

namespace profpipe::sample::perf {
namespace {

/// Where in a binary the recorded addresses fell.
struct Coverage {
  uint64_t all = 0;
  uint64_t astray = 0;  // Outside the code, or in the middle of an instruction.
  uint64_t undescribed = 0;
};

Coverage coverage_of(const AddressCounts& counts, Binary& binary) {
  std::map<uint64_t, uint64_t> seen;
  for (const auto& [address, hits] : counts.hits) seen[address] += hits.samples;
  for (const auto& [trace, count] : counts.traces) seen[trace.to] += count;
  Coverage coverage;
  for (const auto& [address, count] : seen) {
    const BinaryFunction* function = binary.function_at(address);
    coverage.all += count;
    if (address == kOutside || (function != nullptr && !function->find(address))) {
      coverage.astray += count;
    } else if (function != nullptr && function->name.empty()) {
      coverage.undescribed += count;
    }
  }
  return coverage;
}

/// Without a build id, the addresses themselves are the only evidence of a wrong build. Most bytes
/// of x86 code do not start an instruction, while the right build has next to no such addresses.
bool suggests_other_build(const Coverage& coverage) { return coverage.astray > coverage.all / 10; }

Executions from_branch_records(const AddressCounts& counts, Binary& binary, const Warn& warn) {
  BranchCounts taken = split_traces(counts);
  keep_possible(taken, binary);
  uint64_t ranges = taken.impossible_ranges;
  for (const auto& [ends, count] : taken.ranges) ranges += count;
  if (taken.impossible_ranges > ranges / 100) {
    warn(concat(binary.identity().name, ": ", percent(taken.impossible_ranges, ranges),
                " of the ranges between branch records cannot have run, and are left out"));
  }
  return count_executions(taken, binary);
}

Executions from_timer_samples(const EventCounts& event, const AddressCounts& counts, Binary& binary,
                              const Warn& warn) {
  const std::string& name = binary.identity().name;
  Estimate estimate = estimate_executions(counts, binary);
  warn(concat(name, ": counts are estimated from ", counted(counts.samples, "sample"),
              of_event(event), ", since there are no branch records"));
  if (counts.samples < estimate.samples_wanted) {
    warn(concat(name, ": too few samples to trust; record at least ", estimate.samples_wanted,
                ", with a longer run or a higher frequency (perf record -F)"));
  }
  return std::move(estimate.executions);
}

}  // namespace

std::vector<Function> convert(const RecordingSum& sum, const EventCounts& event, uint32_t index,
                              Binary& binary, names::Interner& names, const Warn& warn) {
  const Binary::Identity& identity = binary.identity();
  const auto refuse = [&](const auto&... cause) {
    throw Error(identity.name, ": ", cause..., "; ", sum.inventory().describe());
  };
  if (!identity.has_debug_information) {
    refuse(
        "it has no DWARF debug information; give the unstripped file, or compile with -g "
        "-fdebug-info-for-profiling and record again");
  }
  const AddressCounts& counts = event.by_file.at(index);
  const Coverage coverage = coverage_of(counts, binary);
  if (!sum.is_verified(index) && suggests_other_build(coverage)) {
    refuse("another build was recorded, since ", percent(coverage.astray, coverage.all),
           " of the addresses are not those of its instructions");
  }

  const Executions executions = event.has_branches
                                    ? from_branch_records(counts, binary, warn)
                                    : from_timer_samples(event, counts, binary, warn);
  std::vector<Function> functions = symbolize(executions, binary, names);
  if (functions.empty()) refuse("no samples fell in code that its DWARF describes");
  const uint64_t unused = coverage.astray + coverage.undescribed;
  if (unused > coverage.all / 100) {
    warn(concat(identity.name, ": ", percent(unused, coverage.all),
                " of its samples are left out, since no debug information describes their code"));
  }
  return functions;
}

}  // namespace profpipe::sample::perf
