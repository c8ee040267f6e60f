#include "sample/reshape/layouts.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>

#include "sample/summary.h"
#include "support/error.h"

namespace profpipe::sample {
namespace {

using llvm::SaturatingAdd;

uint64_t saturating_subtract(uint64_t count, uint64_t by) { return count - std::min(count, by); }

/// The frames of a context: the callers, followed by the function itself with a zero call site.
using ContextKey = std::vector<std::pair<Name, Location>>;

ContextKey key_of(std::span<const Frame> callers, Name name) {
  ContextKey key;
  for (const Frame& frame : callers) key.emplace_back(frame.name, frame.site);
  key.emplace_back(name, Location());
  return key;
}

ContextKey key_of(const Function& function) {
  return key_of(function.callers, function.root().name);
}

void flatten_inlinees(const Function& function, std::vector<Function>& flat) {
  const std::vector<uint64_t> entries = estimate_entries(function);
  const size_t first = flat.size();
  for (size_t i = 0; i < function.bodies.size(); ++i) {
    const Body& body = function.bodies[i];
    Function& own = flat.emplace_back();
    own.flags = function.flags;
    own.bodies.push_back(body);
    own.root().parent = kNoBody;
    own.root().site = {};
    if (i == 0) continue;
    Function& caller = flat[first + body.parent];
    caller.counts.push_back({body.site, 0, Name::kNone, entries[i]});
    caller.counts.push_back({body.site, 0, body.name, entries[i]});
    caller.root().total =
        SaturatingAdd(saturating_subtract(caller.root().total, body.total), entries[i]);
  }
  for (const auto list : {&Function::counts, &Function::vtables}) {
    for (const Count& count : function.*list)
      (flat[first + count.body].*list).push_back({count.location, 0, count.name, count.value});
  }
}

/// Removes the call target for a callee that is being inlined. Returns the number of samples that
/// this subtracts from the line.
uint64_t remove_call(Function& caller, Location site, Name callee) {
  const auto [first, last] = std::ranges::equal_range(
      caller.counts, std::pair(0U, site), {},
      [](const Count& count) { return std::pair(count.body, count.location); });
  if (first == last) return 0;
  const auto target = std::ranges::find(first, last, callee, &Count::name);
  const uint64_t removed = target == last ? 0 : std::min(target->value, first->value);
  first->value -= removed;
  if (first->value == 0) {
    caller.counts.erase(first, last);
  } else if (target != last) {
    caller.counts.erase(target);
  }
  return removed;
}

/// Appends the bodies of `callee` below the body `parent`, and returns the index of the first.
uint32_t append_inlinee(Function& into, uint32_t parent, const Function& callee) {
  const auto first = static_cast<uint32_t>(into.bodies.size());
  for (Body body : callee.bodies) {
    if (body.parent == kNoBody) body.site = callee.callers.back().site;
    body.parent = body.parent == kNoBody ? parent : first + body.parent;
    into.bodies.push_back(body);
  }
  for (const auto list : {&Function::counts, &Function::vtables}) {
    for (const Count& count : callee.*list)
      (into.*list).push_back({count.location, first + count.body, count.name, count.value});
  }
  return first;
}

uint64_t cold_threshold(const Profile& profile, const ColdContexts& how, bool by_leaf) {
  if (how.count) return *how.count;
  if (how.cutoff == 0) return UINT64_MAX;
  // As in LLVM, the cutoff is rounded up to one of those that a summary holds.
  const Summary summary = summarize(profile, by_leaf);
  for (const kind::Cutoff& cutoff : summary.cutoffs) {
    if (cutoff.share >= how.cutoff) return cutoff.min_count;
  }
  throw UsageError("--profile-summary-cutoff-cold: expected 0 to 999999, found ", how.cutoff);
}

}  // namespace

std::vector<uint64_t> estimate_entries(const Function& function) {
  struct FirstLocation {
    uint64_t location_key = UINT64_MAX;
    uint64_t count = 0;
  };
  std::vector<FirstLocation> lines(function.bodies.size());
  std::vector<FirstLocation> calls(function.bodies.size());
  for (const Count& count : function.counts) {
    if (count.is_line() && count.location.key() < lines[count.body].location_key)
      lines[count.body] = {count.location.key(), count.value};
  }
  std::vector<uint64_t> entries(function.bodies.size());
  for (size_t i = entries.size(); i-- > 0;) {
    const Body& body = function.bodies[i];
    const uint64_t count =
        lines[i].location_key < calls[i].location_key ? lines[i].count : calls[i].count;
    entries[i] = std::max<uint64_t>(count, body.total > 0 ? 1 : 0);
    if (i == 0) break;
    FirstLocation& call = calls[body.parent];
    if (body.site.key() < call.location_key) call = {body.site.key(), 0};
    if (body.site.key() == call.location_key) call.count = SaturatingAdd(call.count, entries[i]);
  }
  return entries;
}

std::vector<Function> flatten(Profile profile) {
  if ((profile.flags & kContexts) != 0) {
    profile.change_flags(0, kContexts);
    for (Function& function : profile.functions) {
      function.callers.clear();
      function.root().attributes = 0;
    }
    return std::move(profile.functions);
  }
  std::vector<Function> flat;
  for (Function& function : profile.functions) flatten_inlinees(std::exchange(function, {}), flat);
  // These fill in for copies of a function that have no checksum.
  std::map<Name, uint64_t> checksums;
  for (const Function& function : flat) {
    if (function.root().checksum != 0)
      checksums.emplace(function.root().name, function.root().checksum);
  }
  for (Function& function : flat) {
    if (function.root().checksum == 0) function.root().checksum = checksums[function.root().name];
  }
  return flat;
}

std::vector<Function> nest(Profile profile, bool copies_into_base) {
  profile.change_flags(0, kContexts);
  std::vector<Function>& contexts = profile.functions;
  std::ranges::stable_sort(contexts, {}, [](const Function& one) { return one.callers.size(); });
  std::map<ContextKey, size_t> context_indexes;
  std::vector<std::optional<size_t>> parents(contexts.size());
  for (size_t i = 0; i < contexts.size(); ++i) {
    context_indexes.emplace(key_of(contexts[i]), i);
    const std::span<const Frame> callers = contexts[i].callers;
    if (callers.empty()) continue;
    const auto parent =
        context_indexes.find(key_of(callers.first(callers.size() - 1), callers.back().name));
    if (parent != context_indexes.end()) parents[i] = parent->second;
  }

  for (size_t i = contexts.size(); i-- > 0;) {
    const std::optional<size_t> parent = parents[i];
    if (!parent) continue;
    Function& caller = contexts[*parent];
    const Body& callee = contexts[i].root();
    caller.root().total =
        saturating_subtract(SaturatingAdd(caller.root().total, callee.total),
                            remove_call(caller, contexts[i].callers.back().site, callee.name));
  }

  std::vector<Function> nested;
  // For each copy of each context, the index of its function in `nested` and of its body there.
  std::vector<std::vector<std::pair<size_t, uint32_t>>> copies(contexts.size());
  for (size_t i = 0; i < contexts.size(); ++i) {
    if (const std::optional<size_t> parent = parents[i]) {
      if (contexts[i].callers.size() >= kMaxInlineDepth)
        throw Error("a context is deeper than the limit of ", kMaxInlineDepth, " levels");
      for (const auto& [top, body] : copies[*parent]) {
        const uint32_t inlinee = append_inlinee(nested[top], body, contexts[i]);
        if (copies_into_base) nested[top].bodies[inlinee].attributes |= kDuplicatedIntoBase;
        copies[i].emplace_back(top, inlinee);
      }
      if (!copies_into_base) continue;
    }
    copies[i].emplace_back(nested.size(), 0);
    nested.emplace_back(std::move(contexts[i])).callers.clear();
  }
  return nested;
}

std::vector<Function> fold_cold_contexts(Profile profile, const ColdContexts& how, bool by_leaf) {
  const uint64_t threshold = cold_threshold(profile, how, by_leaf);
  std::vector<Function> kept;
  std::vector<Function> cold;
  std::map<ContextKey, uint64_t> totals;
  for (Function& function : profile.functions) {
    const bool is_cold = function.root().total < threshold;
    if (is_cold) {
      std::vector<Frame>& callers = function.callers;
      callers.erase(callers.begin(), callers.end() - static_cast<ptrdiff_t>(
                                                         std::min(callers.size(), how.depth - 1)));
      function.root().attributes = 0;
    }
    uint64_t& total = totals[key_of(function)];
    total = SaturatingAdd(total, function.root().total);
    (is_cold ? cold : kept).push_back(std::move(function));
  }
  for (Function& function : cold) {
    if (how.merges && (!how.trims || totals[key_of(function)] >= threshold))
      kept.push_back(std::move(function));
  }
  return kept;
}

}  // namespace profpipe::sample
