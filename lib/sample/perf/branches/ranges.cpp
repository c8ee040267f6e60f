#include "sample/perf/branches/ranges.h"

#include <numeric>

namespace profpipe::sample::perf {
namespace {

bool is_instruction(uint64_t address, Binary& binary) {
  const BinaryFunction* function = binary.function_at(address);
  return function != nullptr && function->find(address).has_value();
}

/// An indirect jump is not among these because llvm-profgen lets a range pass one.
bool always_branches(const Instruction& instruction) {
  return instruction.flow == Flow::kCall || instruction.flow == Flow::kReturn ||
         instruction.flow == Flow::kJump;
}

bool can_run_through(uint64_t begin, uint64_t end, const BinaryFunction& function) {
  const std::optional<uint32_t> first = function.find(begin);
  const std::optional<uint32_t> last = function.find(end);
  return first && last &&
         std::ranges::none_of(std::span(function.instructions).subspan(*first, *last - *first),
                              always_branches);
}

}  // namespace

BranchCounts split_traces(const AddressCounts& counts) {
  BranchCounts result;
  for (const auto& [trace, count] : counts.traces) {
    if (trace.to == kOutside) continue;
    result.branches[{trace.from, trace.to}] += count;
    if (trace.until == kOutside) continue;
    (trace.to <= trace.until ? result.ranges[{trace.to, trace.until}] : result.impossible_ranges) +=
        count;
  }
  return result;
}

void keep_possible(BranchCounts& counts, Binary& binary) {
  std::erase_if(counts.ranges, [&](const auto& range) {
    const auto [begin, end] = range.first;
    const BinaryFunction* function = binary.function_at(begin);
    if (function == nullptr) return true;
    const bool is_possible = can_run_through(begin, end, *function);
    if (!is_possible) counts.impossible_ranges += range.second;
    return !is_possible;
  });

  PairCounts branches;
  for (const auto& [ends, count] : counts.branches) {
    const auto [from, to] = ends;
    if (is_instruction(to, binary))
      branches[{is_instruction(from, binary) ? from : kOutside, to}] += count;
  }
  counts.branches = std::move(branches);
}

Executions count_executions(const BranchCounts& counts, Binary& binary) {
  Executions executions{.functions = {}, .branches = counts.branches};
  llvm::DenseMap<const BinaryFunction*, size_t> indexes;
  // The vectors first hold the difference of each count from the one before it.
  for (const auto& [ends, count] : counts.ranges) {
    const BinaryFunction* function = binary.function_at(ends.first);
    const auto [index, is_new] = indexes.try_emplace(function, executions.functions.size());
    if (is_new)
      executions.functions.push_back(
          {function, std::vector<uint64_t>(function->instructions.size())});
    std::vector<uint64_t>& steps = executions.functions[index->second].counts;
    steps[*function->find(ends.first)] += count;
    const size_t after = *function->find(ends.second) + 1;
    if (after < steps.size()) steps[after] -= count;
  }
  for (auto& [function, steps] : executions.functions)
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return executions;
}

}  // namespace profpipe::sample::perf
