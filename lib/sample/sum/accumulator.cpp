#include "sample/sum/accumulator.h"

#include <algorithm>

#include "support/parallel.h"
#include "support/sort_unique.h"

namespace profpipe::sample {

void Accumulator::Feed::add(Function& function) {
  for (Body& body : function.bodies) body.origin = origin_of(input_, function.line);
  target_.add(function, weight_);
}

void Accumulator::add(const Function& function, uint64_t weight) {
  const uint64_t hash = identity_hash(function);
  Shard& shard = shards_[hash >> 56];
  const std::scoped_lock lock(shard.mutex);

  const auto known =
      shard.index.find(hash, [&](uint32_t i) { return shard.sums[i]->has_identity_of(function); });
  if (!known) shard.index.insert(hash, shard.sums.size());
  FunctionSum& sum = *(known ? shard.sums[*known]
                             : shard.sums.emplace_back(std::make_unique<FunctionSum>(function)));
  const bool was_saturated = sum.saturated();
  sum.add(function, weight);
  if (sum.saturated() && !was_saturated) shard.saturated.push_back(function.root().name);

  note_flags(function.flags, function.root().origin);
}

void Accumulator::note_flags(Flags flags, Origin origin) {
  std::atomic<Origin>& first = first_with_flags_[flags];
  for (Origin known = first; origin < known && !first.compare_exchange_weak(known, origin);) {
  }
}

void Accumulator::add_symbol(Name name) {
  Shard& shard = shards_[names::index(name) % shards_.size()];
  const std::scoped_lock lock(shard.mutex);
  shard.symbols.insert(names::index(name));
}

void Accumulator::absorb(Accumulator& other) {
  for (Flags flags = 0; flags <= kAllFlags; ++flags)
    note_flags(flags, other.first_with_flags_[flags]);
  for (size_t i = 0; i < shards_.size(); ++i) {
    Shard& from = other.shards_[i];
    for (const auto& sum : from.sums) add(sum->function());

    const std::scoped_lock lock(shards_[i].mutex);
    shards_[i].symbols.insert(from.symbols.begin(), from.symbols.end());
    std::ranges::copy(from.saturated, std::back_inserter(shards_[i].saturated));
  }
}

Origin Accumulator::first_where(Flags flag, bool is_set) const {
  Origin first = kind::kNowhere;
  for (Flags flags = 0; flags <= kAllFlags; ++flags) {
    if (((flags & flag) != 0) == is_set) first = std::min<Origin>(first, first_with_flags_[flags]);
  }
  return first;
}

void Accumulator::check_kinds(const std::vector<std::string>& inputs, const Warn& warn) const {
  const auto mixture = [&](Flags flag, std::string_view with, std::string_view without) {
    const Origin set = first_where(flag, true);
    const Origin clear = first_where(flag, false);
    if (set == kind::kNowhere || clear == kind::kNowhere) return std::string();
    return concat(kind::describe(set, inputs), " is ", with, " and ", kind::describe(clear, inputs),
                  " is ", without);
  };
  for (const std::string& unlike : {mixture(kContexts, "context-sensitive", "context-free"),
                                    mixture(kProbes, "probe-based", "line-based")}) {
    if (!unlike.empty()) throw Error("cannot merge unlike profiles: ", unlike);
  }
  if (const std::string mixed = mixture(kFlowSensitive, "flow-sensitive", "not"); !mixed.empty()) {
    warn(mixed + "; the result is marked flow-sensitive");
  }
}

Profile Accumulator::finish(const names::Pool& pool, const std::vector<std::string>& inputs,
                            const Warn& warn, unsigned threads) {
  check_kinds(inputs, warn);

  Profile profile;
  std::vector<Name> saturated;
  for (Flags flags = 0; flags <= kAllFlags; ++flags) {
    if (first_with_flags_[flags] != kind::kNowhere) profile.flags |= flags;
  }
  for (Shard& shard : shards_) {
    for (const auto& sum : shard.sums) profile.functions.push_back(std::move(sum->function()));
    shard.sums.clear();
    for (const uint32_t symbol : shard.symbols)
      profile.symbols.push_back(static_cast<Name>(symbol));
    std::ranges::copy(shard.saturated, std::back_inserter(saturated));
  }
  profile.change_flags(profile.flags);

  const names::Order order(pool);
  for_each_index(profile.functions.size(), threads,
                 [&](size_t i, unsigned) { sort_function(profile.functions[i], order); });
  sort_profile(profile, order);

  sort_unique(saturated, order);
  FewWarnings overflow(warn);
  for (const Name name : saturated) {
    overflow(concat(excerpt(pool.label(name)), ": counter overflow; counts saturate at 2^64-1"));
  }
  overflow.finish("functions overflow");
  return profile;
}

}  // namespace profpipe::sample
