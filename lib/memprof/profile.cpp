#include "memprof/profile.h"

#include <algorithm>

namespace profpipe::memprof {

void Profile::add(const Context& context, uint64_t hash, uint64_t weight) {
  Entry entry{{}, context.ordinal, hash, context.counters};
  has_saturated_ |= !entry.counters.multiply(weight);
  const uint64_t key = mix(entry.hash, entry.ordinal);
  const auto known = index_.find(key, [&](uint32_t i) {
    return entries_[i].hash == entry.hash && entries_[i].ordinal == entry.ordinal &&
           entries_[i].stack.size == context.stack.size();
  });
  if (known) {
    stacks_.merge_frame_info(entries_[*known].stack, context.stack);
    has_saturated_ |= !entries_[*known].counters.add(entry.counters);
  } else {
    entry.stack = stacks_.add(context.stack);
    index_.insert(key, entries_.size());
    entries_.push_back(std::move(entry));
  }
}

void Profile::add(const Call& call) {
  CallKey key{call.holder, {}};
  for (const Frame& frame : call.stack)
    key.second.emplace_back(frame.function, frame.offset, frame.column, frame.is_inline);
  calls_[key].insert(call.callees.begin(), call.callees.end());
}

void Profile::absorb(const Profile& other) {
  other.for_each_context([&](const Context& context, uint64_t hash) { add(context, hash, 1); });
  for (const auto& [key, callees] : other.calls_)
    calls_[key].insert(callees.begin(), callees.end());
  has_saturated_ |= other.has_saturated_;
}

void Profile::finish(const Warn& warn) {
  index_ = {};
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(entry.hash, entry.ordinal); });
  if (has_saturated_) warn("a MemProf counter overflowed, and stays at 2^64-1");
}

void Profile::expand(const Entry& entry, Context& context) const {
  stacks_.expand(entry.stack, context.stack);
  context.ordinal = entry.ordinal;
  context.counters = entry.counters;
}

void Profile::for_each_context(const std::function<void(const Context&, uint64_t)>& visit) const {
  Context context;
  for (const Entry& entry : entries_) {
    expand(entry, context);
    visit(context, entry.hash);
  }
}

std::vector<Call> Profile::sorted_calls() const {
  std::vector<Call> calls;
  for (const auto& [key, callees] : calls_) {
    calls.push_back({key.first, {}, {callees.begin(), callees.end()}});
    for (const auto& [function, offset, column, is_inline] : key.second)
      calls.back().stack.push_back({function, offset, column, is_inline});
  }
  return calls;
}

}  // namespace profpipe::memprof
