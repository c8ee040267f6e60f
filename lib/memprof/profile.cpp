#include "memprof/profile.h"

#include <algorithm>

namespace profpipe::memprof {

void Profile::add(const Context& context, uint64_t weight) {
  Entry entry{stacks_.add(context.stack), context.ordinal, 0, context.counters};
  has_saturated_ |= !entry.counters.multiply(weight);
  uint64_t hash = entry.ordinal;
  for (const Stacks::Step step : stacks_.steps(entry.stack)) hash = mix(hash, step.frame);
  const auto known = index_.find(hash, [&](uint32_t i) {
    return entries_[i].ordinal == entry.ordinal &&
           stacks_.have_same_frames(entries_[i].stack, entry.stack);
  });
  if (known) {
    stacks_.fold_last(entry.stack, entries_[*known].stack);
    has_saturated_ |= !entries_[*known].counters.add(entry.counters);
  } else {
    index_.insert(hash, entries_.size());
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
  other.for_each_context([&](const Context& context, uint64_t) { add(context, 1); });
  for (const auto& [key, callees] : other.calls_)
    calls_[key].insert(callees.begin(), callees.end());
  has_saturated_ |= other.has_saturated_;
}

void Profile::finish(const names::Pool& pool, const Warn& warn) {
  index_ = {};
  Stack stack;
  for (Entry& entry : entries_) {
    stacks_.expand(entry.stack, stack);
    entry.hash = hash_of(stack, pool);
  }
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(entry.hash, entry.ordinal); });
  if (has_saturated_) warn("a MemProf counter overflowed, and stays at 2^64-1");
}

void Profile::for_each_context(const std::function<void(const Context&, uint64_t)>& visit) const {
  Context context;
  for (const Entry& entry : entries_) {
    stacks_.expand(entry.stack, context.stack);
    context.ordinal = entry.ordinal;
    context.counters = entry.counters;
    visit(context, entry.hash);
  }
}

std::vector<Call> Profile::sorted_calls(const names::Pool& pool) const {
  const auto guid = [&](Name name) { return pool.guid(name); };
  std::map<std::tuple<uint64_t, uint64_t, std::vector<bool>>, Call> sorted;
  for (const auto& [key, callees] : calls_) {
    Call call{key.first, {}, {callees.begin(), callees.end()}};
    std::ranges::sort(call.callees, {}, guid);
    std::vector<bool> marks;
    for (const auto& [function, offset, column, is_inline] : key.second) {
      call.stack.push_back({function, offset, column, is_inline});
      marks.push_back(is_inline);
    }
    sorted.emplace(std::tuple(guid(call.holder), hash_of(call.stack, pool), marks), call);
  }
  std::vector<Call> calls;
  calls.reserve(sorted.size());
  for (auto& [key, call] : sorted) calls.push_back(std::move(call));
  return calls;
}

}  // namespace profpipe::memprof
