#include "match/rename/twins.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StableHashing.h>

#include <algorithm>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kLayout = kRenameTuning.layout;

uint64_t hash_of_code(const symbols::LocationTable& locations) {
  uint64_t hash = locations.checksum;
  for (const symbols::Site& site : locations.sites)
    hash = llvm::stable_hash_combine(hash, site.key(), site.shape);
  return hash;
}

/// A function that calls both twins has a use for each, and probably had one before.
bool share_a_caller(const CallIndex& calls, Name a, Name b) {
  return llvm::any_of(calls.callers(a), [&](Name caller) { return calls.calls(caller, b); });
}

}  // namespace

Twins::Twins(const MatchState& state, const CallIndex& calls) {
  std::vector<std::pair<uint64_t, Name>> hashes;
  for (const Build::Function& function : state.build.functions()) {
    if (function.locations.sites.size() >= kLayout.min_locations &&
        state.has_unpaired_code(function.name))
      hashes.emplace_back(hash_of_code(function.locations), function.name);
  }
  std::ranges::sort(hashes);
  for (llvm::ArrayRef rest = hashes; !rest.empty();) {
    const auto group =
        rest.take_while([&](const auto& one) { return one.first == rest.front().first; });
    rest = rest.drop_front(group.size());
    if (group.size() > kLayout.max_twins) continue;
    for (const Name name : llvm::make_second_range(group)) {
      for (const Name other : llvm::make_second_range(group))
        if (other != name && !share_a_caller(calls, name, other)) others_[name].push_back(other);
    }
  }
}

}  // namespace profpipe::match
