#include "sample/summary.h"

#include <algorithm>
#include <map>

#include "sample/sum/function_sum.h"

namespace profpipe::sample {
namespace {

/// Sums contexts by leaf function. Contexts split a function's counts, which would otherwise make
/// hot code look colder.
std::vector<Function> sum_by_leaf(const std::vector<Function>& contexts) {
  std::map<Name, FunctionSum> sums;
  for (const Function& context : contexts) {
    sums.try_emplace(context.root().name, context).first->second.add(context, 1);
  }
  std::vector<Function> functions;
  functions.reserve(sums.size());
  for (auto& [name, sum] : sums) functions.push_back(std::move(sum.function()));
  return functions;
}

void collect_counts(const Function& function, std::vector<uint64_t>& counts) {
  std::vector<bool> is_copy(function.bodies.size());
  for (size_t i = 1; i < function.bodies.size(); ++i) {
    const Body& body = function.bodies[i];
    is_copy[i] = is_copy[body.parent] || (body.attributes & kDuplicatedIntoBase) != 0;
  }
  for (const Count& count : function.counts) {
    if (count.is_line() && !is_copy[count.body]) counts.push_back(count.value);
  }
}

Summary summarize(const std::vector<Function>& functions) {
  Summary summary;
  std::vector<uint64_t> counts;
  for (const Function& function : functions) {
    summary.max_head = std::max(summary.max_head, function.head);
    collect_counts(function, counts);
  }
  summary.functions = functions.size();
  summary.lines = counts.size();
  summary.max_count = counts.empty() ? 0 : std::ranges::max(counts);
  for (const uint64_t count : counts) summary.total += count;
  summary.cutoffs = kind::cutoffs_of(counts, summary.total);
  return summary;
}

}  // namespace

Summary summarize(const Profile& profile, bool by_leaf) {
  if (by_leaf && (profile.flags & kContexts) != 0) return summarize(sum_by_leaf(profile.functions));
  return summarize(profile.functions);
}

}  // namespace profpipe::sample
