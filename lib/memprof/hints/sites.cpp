#include "memprof/hints/sites.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "support/parallel.h"

namespace profpipe::memprof {
namespace {

using Step = Stacks::Step;

/// Groups contexts into sites by their leading frames.
class Grouper {
 public:
  explicit Grouper(const Profile& profile) : profile_(profile) {}

  void add(Member member, uint32_t depth) {
    const Stacks::Handle call = call_of(member, depth);
    uint64_t hash = 0;
    for (const Step step : profile_.stacks().steps(call)) hash = mix(hash, step.frame);
    std::optional<uint32_t> site = index_.find(hash, [&](uint32_t i) {
      return profile_.stacks().have_same_frames(
          call, call_of(sites_[i].members.front(), sites_[i].depth));
    });
    if (!site) {
      site = static_cast<uint32_t>(sites_.size());
      index_.insert(hash, *site);
      sites_.push_back({depth, {}});
    }
    sites_[*site].members.push_back(member);
  }

  std::vector<Site> finish(unsigned threads) {
    std::vector<uint64_t> ids;
    for (const Frame& frame : profile_.stacks().frames()) ids.push_back(hash_of({&frame, 1}));
    const auto id = [&](Step step) { return ids[step.frame]; };
    const auto steps = [&](Member member) {
      return profile_.stacks().steps(profile_.entries()[member.entry].stack);
    };
    for_each_index(sites_.size(), threads, [&](size_t site, unsigned) {
      std::ranges::stable_sort(sites_[site].members, [&](Member a, Member b) {
        return std::ranges::lexicographical_compare(steps(a), steps(b), {}, id, id);
      });
    });
    return std::move(sites_);
  }

 private:
  Stacks::Handle call_of(Member member, uint32_t depth) const {
    return {profile_.entries()[member.entry].stack.start, depth};
  }

  const Profile& profile_;
  std::vector<Site> sites_;
  HashIndex index_;
};

/// A range of profile entries with the same stack. A finished profile keeps such entries adjacent.
struct SameStackRange {
  uint32_t begin;
  uint32_t end;
};

void for_each_distinct_stack(const Profile& profile,
                             const std::function<void(SameStackRange)>& visit) {
  const std::vector<Profile::Entry>& entries = profile.entries();
  for (SameStackRange range{0, 0}; range.begin < entries.size(); range.begin = range.end) {
    while (range.end < entries.size() && entries[range.end].hash == entries[range.begin].hash)
      ++range.end;
    // The entries are in the order of their hashes, so their stacks are scattered.
    constexpr size_t kAhead = 16;
    if (range.begin + kAhead < entries.size())
      __builtin_prefetch(profile.stacks().steps(entries[range.begin + kAhead].stack).data());
    visit(range);
  }
}

uint32_t inline_depth(const Profile& profile, uint32_t entry) {
  return memprof::inline_depth(profile.stacks().steps(profile.entries()[entry].stack));
}

/// Adds contexts with the same stack to one site, at the smallest of their inline depths.
void add_by_inlining(const Profile& profile, SameStackRange range, Grouper& grouper) {
  uint32_t depth = UINT32_MAX;
  for (uint32_t i = range.begin; i < range.end; ++i)
    depth = std::min(depth, inline_depth(profile, i));
  for (uint32_t i = range.begin; i < range.end; ++i) grouper.add({i, true}, depth);
}

/// Adds contexts with the same stack to the sites at the logged `depths`. LLVM stores a context
/// only under the functions that it was inlined into, so a deeply inlined call sees only some of
/// them. The log proves that the call saw at least one, so the most deeply inlined contexts are
/// always added.
void add_as_logged(const Profile& profile, SameStackRange range, const std::set<uint32_t>& depths,
                   Grouper& grouper, Grouper& unmatched) {
  uint32_t deepest = 0;
  for (uint32_t i = range.begin; i < range.end; ++i)
    deepest = std::max(deepest, inline_depth(profile, i));
  for (uint32_t i = range.begin; i < range.end; ++i) {
    const uint32_t own_depth = inline_depth(profile, i);
    bool is_counted = false;
    for (const uint32_t depth : llvm::reverse(depths)) {
      if (depth <= own_depth || own_depth == deepest)
        grouper.add({i, !std::exchange(is_counted, true)}, depth);
    }
    if (!is_counted) unmatched.add({i, true}, own_depth);
  }
}

}  // namespace

Sites group_sites(const Profile& profile, Grouping grouping, unsigned threads) {
  Grouper grouper(profile);
  if (grouping == Grouping::kLeaf) {
    for (uint32_t i = 0; i < profile.entries().size(); ++i) grouper.add({i, true}, 1);
  } else {
    for_each_distinct_stack(
        profile, [&](SameStackRange range) { add_by_inlining(profile, range, grouper); });
  }
  return {grouper.finish(threads), {}};
}

Sites logged_sites(const Profile& profile, const SiteLog& log, const Warn& warn, unsigned threads) {
  Grouper matched(profile);
  Grouper unmatched(profile);
  size_t found = 0;
  for_each_distinct_stack(profile, [&](SameStackRange range) {
    const Profile::Entry& first = profile.entries()[range.begin];
    const auto listed = log.depths.find(first.hash);
    if (listed == log.depths.end()) return add_by_inlining(profile, range, unmatched);
    if (*listed->second.rbegin() > first.stack.size) {
      throw Error(log.name, ": context ", first.hash, " is matched with ", *listed->second.rbegin(),
                  " frames, but has only ", first.stack.size);
    }
    ++found;
    add_as_logged(profile, range, listed->second, matched, unmatched);
  });
  if (log.depths.empty()) {
    warn(log.name +
         ": no context is matched; compile with -O2 -gmlt -fdebug-info-for-profiling "
         "-mllvm -memprof-print-match-info, and keep standard error");
  } else if (found < log.depths.size()) {
    warn(concat(log.name, ": the profile lacks ", log.depths.size() - found, " of its ",
                counted(log.depths.size(), "context"), "; was the compile given another?"));
  }
  return {matched.finish(threads), unmatched.finish(threads)};
}

}  // namespace profpipe::memprof
