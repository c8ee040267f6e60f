#include "match/program/block_counts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "match/tuning.h"

namespace profpipe::match {

float relative_gap(uint64_t a, uint64_t b) {
  const auto [low, high] = std::minmax(a, b);
  return high == 0 ? 0 : static_cast<float>(high - low) / static_cast<float>(high);
}

void record_count(BlockCounts& counts, const symbols::LocationTable& locations, Location location,
                  uint64_t count) {
  const auto site =
      std::ranges::lower_bound(locations.sites, location.key(), {}, &symbols::Site::key);
  if (site == locations.sites.end() || site->key() != location.key() ||
      site->block == symbols::kNoBlock || site->is_ignored)
    return;
  counts[site->block] = std::max(counts[site->block].value_or(0), count);
}

std::vector<bool> blocks_with_calls(const symbols::LocationTable& locations) {
  std::vector<bool> calls(locations.blocks.size());
  for (const symbols::Site& site : locations.sites) {
    if (site.block != symbols::kNoBlock && (site.callee != Name::kNone || site.calls_indirectly))
      calls[site.block] = true;
  }
  for (size_t i = calls.size(); i-- > 0;) {
    if (calls[i] && locations.blocks[i].parent != symbols::kNoBlock)
      calls[locations.blocks[i].parent] = true;
  }
  return calls;
}

std::vector<bool> blocks_in_loops(llvm::ArrayRef<symbols::Block> blocks) {
  std::vector<bool> result;
  result.reserve(blocks.size());
  for (const symbols::Block& block : blocks)
    result.push_back(block.loops || (block.parent != symbols::kNoBlock && result[block.parent]));
  return result;
}

std::vector<bool> unlikely_blocks(llvm::ArrayRef<symbols::Block> blocks) {
  const auto is_improbable = [](const symbols::Block& block) {
    return block.parent != symbols::kNoBlock && !block.loops && block.percent == 0;
  };
  std::vector<size_t> children(blocks.size());
  for (const symbols::Block& block : blocks)
    if (is_improbable(block)) ++children[block.parent];
  std::vector<bool> result;
  result.reserve(blocks.size());
  for (const symbols::Block& block : blocks) {
    result.push_back(block.parent != symbols::kNoBlock &&
                     (result[block.parent] ||
                      (is_improbable(block) &&
                       children[block.parent] < kTuning.control_flow.min_improbable_cases)));
  }
  return result;
}

std::vector<bool> cases_of_switches(const symbols::LocationTable& locations) {
  constexpr size_t kMinCases = kTuning.control_flow.min_cases;
  const auto may_be_case = [](const symbols::Block& block) {
    return block.parent != symbols::kNoBlock && !block.loops && block.percent > 0 &&
           block.percent <= 100 / kMinCases;
  };
  std::vector<size_t> cases(locations.blocks.size());
  for (const symbols::Block& block : locations.blocks)
    if (may_be_case(block)) ++cases[block.parent];
  std::vector<bool> result;
  result.reserve(cases.size());
  for (const symbols::Block& block : locations.blocks)
    result.push_back(may_be_case(block) && cases[block.parent] >= kMinCases);
  return result;
}

BlockCounts least_counts(BlockCounts known, const symbols::LocationTable& locations,
                         const std::vector<bool>& is_case) {
  std::vector<uint64_t> sums_of_cases(known.size());
  for (size_t i = known.size(); i-- > 0;) {
    const symbols::Block& block = locations.blocks[i];
    if (!known[i] || block.parent == symbols::kNoBlock) continue;
    uint64_t needed = block.loops ? std::min<uint64_t>(*known[i], 1) : *known[i];
    if (is_case[i]) {
      needed = llvm::SaturatingAdd(sums_of_cases[block.parent], needed);
      sums_of_cases[block.parent] = needed;
    }
    known[block.parent] = std::max(known[block.parent].value_or(0), needed);
  }
  return known;
}

BlockCounts highest_counts(BlockCounts known, llvm::ArrayRef<symbols::Block> blocks) {
  for (const auto& [count, block] : llvm::zip(known, blocks)) {
    if (!count && block.parent != symbols::kNoBlock && (!block.loops || known[block.parent] == 0))
      count = known[block.parent];
  }
  return known;
}

}  // namespace profpipe::match
