#include "match/memprof/call_map.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <set>

#include "match/source/changes.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Calls are compared first by their callees, then by the base names of those, which covers the
/// variants of a constructor, and last regardless of them, which covers frames that the profile
/// lacks.
enum class Likeness : uint8_t { kCallee, kBaseName, kAny };

constexpr uint64_t kUnknownCallee = 0;

bool is_allocator(std::string_view name) {
  constexpr std::array<std::string_view, 8> kFromC = {"malloc",        "calloc",         "realloc",
                                                      "aligned_alloc", "posix_memalign", "memalign",
                                                      "valloc",        "reallocarray"};
  return name.starts_with("_Znw") || name.starts_with("_Zna") ||
         name.starts_with("__size_returning_new") || llvm::is_contained(kFromC, name);
}

class Mapper {
 public:
  Mapper(const CallMapProblem& problem, const MatchState& state, const LocationMaps& maps)
      : problem_(problem), state_(state), maps_(maps) {
    if (state.changes != nullptr && !state.has_probes)
      source_ = state.changes->compare(problem.from, problem.to);
    for (const Call& call : problem.new_calls) new_callees_.insert(call.callee);
  }

  std::map<CallSite, CallSite> run() && {
    for (const Likeness likeness : {Likeness::kCallee, Likeness::kBaseName, Likeness::kAny}) {
      for (auto& [key, group] : groups_by(likeness)) {
        pair_by_line(group, [&](uint32_t offset) { return offset_by_text(offset); });
        if (likeness != Likeness::kAny) pair_in_order(group);
        if (likeness == Likeness::kAny && problem_.has_all_old_calls) continue;
        pair_by_line(group, [&](uint32_t offset) {
          return aligned_offset(state_, maps_, problem_.from, problem_.to.name, offset);
        });
      }
    }
    return std::move(moves_);
  }

 private:
  /// Sorted sites that are not paired yet.
  struct Group {
    std::vector<CallSite> from;
    std::vector<CallSite> to;
  };

  /// A profile does not name the allocator at the top of a stack, so without the old symbols
  /// allocators count as unknown callees.
  uint64_t key_of(Name callee, Likeness likeness) const {
    if (likeness == Likeness::kAny) return kUnknownCallee;
    if (callee == Name::kNone) return kUnknownCallee;
    if (!state_.pool.has_text(callee)) return state_.pool.guid(callee);
    if (!problem_.has_all_old_calls && is_allocator(state_.pool.text(callee)))
      return kUnknownCallee;
    return likeness == Likeness::kCallee ? state_.pool.guid(callee) : state_.tokenizer.base(callee);
  }

  Name renamed(Name callee) const {
    if (callee == Name::kNone) return callee;
    for (const Name successor : state_.pairs.successors(callee)) {
      if (new_callees_.contains(successor)) return successor;
    }
    return state_.pairs.renamed(callee);
  }

  std::map<uint64_t, Group> groups_by(Likeness likeness) const {
    std::map<uint64_t, Group> groups;
    for (const Call& call : problem_.old_calls) {
      if (!moves_.contains(site_of(call)))
        groups[key_of(renamed(call.callee), likeness)].from.push_back(site_of(call));
    }
    for (const Call& call : problem_.new_calls) {
      const bool is_comparable =
          call.callee != Name::kNone || problem_.has_all_old_calls || likeness == Likeness::kAny;
      if (is_comparable && !taken_.contains(site_of(call)))
        groups[key_of(call.callee, likeness)].to.push_back(site_of(call));
    }
    return groups;
  }

  /// Several calls can share a site, as in a macro, so another group may have paired some.
  void drop_paired(Group& group) const {
    std::erase_if(group.from, [&](CallSite site) { return moves_.contains(site); });
    std::erase_if(group.to, [&](CallSite site) { return taken_.contains(site); });
    sort_unique(group.from);
    sort_unique(group.to);
  }

  void pair(CallSite from, CallSite to) {
    if (taken_.insert(to).second) moves_[from] = to;
  }

  std::optional<uint32_t> offset_by_text(uint32_t offset) const {
    if (!source_ || !source_->text->lines.has_text()) return std::nullopt;
    const LineMap::Line line = source_->text->lines[signed_offset(offset, false)];
    if (!line.is_exact()) return std::nullopt;
    return line.to & symbols::kMaxOffset;
  }

  /// On each line and its counterpart, as many calls pair in order, and otherwise equal columns do.
  void pair_by_line(Group& group, const auto& new_offset) {
    drop_paired(group);
    for (auto first = group.from.begin(); first != group.from.end();) {
      const auto from =
          std::ranges::equal_range(first, group.from.end(), first->first, {}, &CallSite::first);
      first = from.end();
      const std::optional<uint32_t> offset = new_offset(from.front().first);
      if (!offset) continue;
      const auto to = std::ranges::equal_range(group.to, *offset, {}, &CallSite::first);
      for (size_t i = 0; i < from.size(); ++i) {
        const CallSite same_column{*offset, from[i].second};
        if (from.size() == to.size()) {
          pair(from[i], to[i]);
        } else if (std::ranges::binary_search(to, same_column)) {
          pair(from[i], same_column);
        }
      }
    }
  }

  /// As many calls as before are the same calls. They are in the same order, unless their columns
  /// are all different and show that they were reordered.
  void pair_in_order(Group& group) {
    drop_paired(group);
    if (group.from.size() != group.to.size()) return;
    Group by_column = group;
    std::ranges::sort(by_column.from, {}, &CallSite::second);
    std::ranges::sort(by_column.to, {}, &CallSite::second);
    const bool follows_columns =
        std::ranges::equal(by_column.from, by_column.to, {}, &CallSite::second,
                           &CallSite::second) &&
        std::ranges::adjacent_find(by_column.to, {}, &CallSite::second) == by_column.to.end();
    const Group& ordered = follows_columns ? by_column : group;
    for (const auto& [from, to] : llvm::zip(ordered.from, ordered.to)) pair(from, to);
  }

  const CallMapProblem& problem_;
  const MatchState& state_;
  const LocationMaps& maps_;
  std::optional<SourceChanges::Comparison> source_;
  std::set<Name> new_callees_;
  std::map<CallSite, CallSite> moves_;
  std::set<CallSite> taken_;
};

}  // namespace

std::map<CallSite, CallSite> map_calls(const CallMapProblem& problem, const MatchState& state,
                                       const LocationMaps& maps) {
  return Mapper(problem, state, maps).run();
}

std::optional<uint32_t> aligned_offset(const MatchState& state, const LocationMaps& maps, Name from,
                                       Name to, uint32_t offset) {
  const ProfiledBody* body = state.old.body(from);
  if (body == nullptr || state.has_probes) return offset;
  const LocationMap& map = maps.find(state.old[from].bodies.front(), to);
  const auto line = std::ranges::equal_range(
      body->anchors, offset, {}, [](const Anchor& anchor) { return anchor.location.offset; });
  // Of the locations on a line, those with calls are aligned most reliably.
  for (const bool needs_call : {true, false}) {
    for (const Anchor& anchor : line) {
      if (needs_call && anchor.callees.empty()) continue;
      if (const std::optional<Location> moved = map(anchor.location)) return moved->offset;
    }
  }
  return std::nullopt;
}

}  // namespace profpipe::match
