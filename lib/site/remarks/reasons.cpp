#include "site/remarks/reasons.h"

namespace profpipe::site {

void Reasons::add(const remarks::Remark& remark) {
  const uint32_t own = count_++;
  if (remark.is_analysis() && !remark.is_bookkeeping())
    analyses_.insert({{remark.function, {remark.name, remark.location}}, own});
  const Loop loop(remark.function, remark.location);
  if (!remark.reasons.empty()) explained_.emplace(loop, remark.reasons);
  if (!remark.reasons.empty() || remark.type == remarks::Type::kFailure)
    verdicts_.push_back({own, loop, remark.reasons});
}

void Reasons::for_each(const std::function<void(uint32_t, uint32_t)>& visit) const {
  for (const auto& [number, loop, own] : verdicts_) {
    // A loop with a pragma is reported twice, and the second remark shares the first one's reasons.
    const auto first = explained_.find(loop);
    if (first == explained_.end()) continue;
    for (const remarks::Reason& reason : own.empty() ? first->second : own) {
      for (auto [at, end] = analyses_.equal_range({loop.first, reason}); at != end; ++at)
        visit(number, at->second);
    }
  }
}

}  // namespace profpipe::site
