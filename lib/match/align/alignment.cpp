#include "match/align/alignment.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

#include "match/align/mismatches.h"
#include "match/align/search.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kAlignment = kTuning.alignment;

/// The number of old anchors whose expected line has no code, or has none of the calls that they
/// made. With `only_pinned`, those whose text has changed are not counted.
size_t count_contradictions(const Sides& sides, bool only_pinned) {
  return llvm::count_if(sides.old_items, [&](const Item& item) {
    if (item.own_line <= 0 || (only_pinned && !item.is_pinned())) return false;
    const auto line = std::ranges::equal_range(sides.new_items, item.line, {}, &Item::line);
    return std::ranges::none_of(line, [&](const Item& other) {
      return other.anchor != nullptr &&
             (item.anchor->callees.empty() || sides.call_score(*item.anchor, *other.anchor) > 0);
    });
  });
}

/// If lines without code were added or removed at the top of the function, this returns how far
/// the rest has moved. That is assumed if both versions span the same number of lines, and the
/// shift gives every old anchor a new one where some had none.
int32_t shift_of_body(const Sides& sides) {
  const auto is_in_body = [](const Item& item) { return item.line > 0; };
  const auto old_first = std::ranges::find_if(sides.old_items, is_in_body);
  const auto new_first = std::ranges::find_if(sides.new_items, is_in_body);
  if (old_first == sides.old_items.end() || new_first == sides.new_items.end() ||
      old_first->line == sides.old_items.back().line)
    return 0;
  const int32_t shift = new_first->line - old_first->line;
  const auto has_counterpart = [&](const Item& item) {
    const size_t j = sides.shifted(&item - sides.old_items.data(), shift);
    return j < sides.new_items.size() && sides.new_items[j].line == item.line + shift &&
           sides.new_items[j].discriminator == item.discriminator &&
           score_of_pair(sides, &item - sides.old_items.data(), j) >
               kAlignment.aligned + kAlignment.other_shape;
  };
  return shift != 0 && sides.new_items.back().line - sides.old_items.back().line == shift &&
                 std::all_of(old_first, sides.old_items.end(), has_counterpart)
             ? shift
             : 0;
}

/// Whether the line map shows that a line with code was edited, added or removed.
bool has_edited_text(const Sides& sides) {
  return sides.lines.has_text() &&
         (llvm::any_of(sides.old_items,
                       [](const Item& a) { return a.own_line > 0 && !a.is_pinned(); }) ||
          llvm::any_of(sides.new_items, [&](const Item& b) {
            return b.line > 0 && !sides.lines.is_kept(b.line) &&
                   !sides.problem.is_ignored(b.anchor->location);
          }));
}

/// Aligns calls that were reordered. Each old call that is not aligned with a call of its callee
/// takes the first such new call that is still free, unless the line of either is known. Failing
/// that, it takes the first free indirect call of its callee's type.
void follow_moved_calls(const Sides& sides, const std::vector<std::optional<uint32_t>>& offsets,
                        std::vector<uint32_t>& result) {
  const Anchors& from = sides.problem.old_anchors;
  const Anchors& to = sides.problem.new_anchors;
  std::vector<uint32_t> owners(to.size(), kUnaligned);
  std::vector<bool> is_found(to.size());
  for (uint32_t i = 0; i < from.size(); ++i) {
    if (result[i] == kUnaligned) continue;
    owners[result[i]] = i;
    is_found[result[i]] = offsets[i] || sides.share_a_call(from[i], to[result[i]]) ||
                          (!from[i].callees.empty() && to[result[i]].calls_indirectly);
  }
  std::map<Name, std::vector<uint32_t>> vacant;
  std::map<uint16_t, std::vector<uint32_t>> vacant_indirect;
  for (auto j = static_cast<uint32_t>(to.size()); j-- > 0;) {
    if (to[j].prototype != 0) vacant_indirect[to[j].prototype].push_back(j);
    for (const Name callee : is_found[j] ? llvm::ArrayRef<Name>() : to[j].callees)
      vacant[callee].push_back(j);
  }
  for (uint32_t i = 0; i < from.size(); ++i) {
    for (const Name callee : from[i].callees) {
      if (offsets[i] || sides.problem.is_ignored(from[i].location) ||
          (result[i] != kUnaligned && is_found[result[i]]))
        break;
      const auto direct = vacant.find(sides.problem.rename(callee));
      std::vector<uint32_t>& sites = direct != vacant.end()
                                         ? direct->second
                                         : vacant_indirect[sides.problem.prototype(callee)];
      while (!sites.empty() && is_found[sites.back()]) sites.pop_back();
      if (sites.empty()) continue;
      const uint32_t j = sites.back();
      if (owners[j] != kUnaligned) result[owners[j]] = kUnaligned;
      if (result[i] != kUnaligned) owners[result[i]] = kUnaligned;
      result[i] = j;
      owners[j] = i;
      is_found[j] = true;
    }
  }
}

std::vector<bool> find_recognized(const Sides& sides, const std::vector<uint32_t>& targets) {
  std::vector<bool> result(targets.size());
  for (const Item& item : sides.old_items) {
    if (item.anchor == nullptr) continue;
    const size_t i = item.anchor - sides.problem.old_anchors.data();
    if (targets[i] == kUnaligned) continue;
    const Anchor& target = sides.problem.new_anchors[targets[i]];
    const bool is_alike = sides.lines.has_text()
                              ? item.similarity > 0 && item.is_expected_on(signed_offset(
                                                           target.location.offset, false))
                              : target.shape != 0 && target.shape == item.anchor->shape;
    result[i] = is_alike || sides.call_score(*item.anchor, target) > 0;
  }
  return result;
}

Alignment align_sides(const Sides& sides) {
  Path path = sides.unmoved_path();
  const Mismatches mismatches = find_mismatches(sides, path);
  bool is_unmoved = true;
  const bool is_edited = has_edited_text(sides);
  if (!sides.problem.has_same_checksum &&
      (is_edited || mismatches.strays + mismatches.other_calls + mismatches.others > 0)) {
    Path best = best_path(sides);
    is_unmoved =
        !is_edited && score_of_path(sides, best) <=
                          score_of_path(sides, path) +
                              kAlignment.min_gain_per_anchor * static_cast<float>(path.size() + 1);
    if (!is_unmoved) path = std::move(best);
  }
  std::vector<uint32_t> result(sides.problem.old_anchors.size(), kUnaligned);
  for (const auto& [i, j] : path) {
    if (sides.old_items[i].anchor != nullptr)
      result[sides.old_items[i].anchor - sides.problem.old_anchors.data()] =
          sides.new_items[j].anchor - sides.problem.new_anchors.data();
  }
  const bool is_unchanged =
      sides.problem.of_probes
          ? sides.problem.has_same_checksum &&
                mismatches.other_calls <= sides.old_items.size() / kAlignment.probes_per_other_call
          : is_unmoved &&
                (mismatches.strays + kAlignment.strays_per_other_call * mismatches.other_calls) *
                        kAlignment.anchors_per_stray <
                    sides.old_items.size();
  std::vector<std::optional<uint32_t>> offsets(result.size());
  for (const Item& item : sides.old_items) {
    if (item.anchor != nullptr && (is_unchanged || item.is_pinned()))
      offsets[item.anchor - sides.problem.old_anchors.data()] = item.line & symbols::kMaxOffset;
  }
  if (!is_unchanged) follow_moved_calls(sides, offsets, result);
  std::vector<bool> is_recognized = find_recognized(sides, result);
  return {std::move(result), is_unchanged, std::move(offsets), std::move(is_recognized),
          sides.lines.has_text() ? &sides.lines : nullptr};
}

}  // namespace

Alignment align(const AlignmentProblem& problem) {
  const LineMap no_lines;
  const Sides plain(problem, no_lines);
  if (problem.of_probes) return align_sides(plain);
  if (problem.lines != nullptr) {
    const Sides guided(problem, *problem.lines);
    if (count_contradictions(guided, true) <= count_contradictions(plain, false))
      return align_sides(guided);
  }
  if (count_contradictions(plain, false) == 0) return align_sides(plain);
  if (const int32_t shift = shift_of_body(plain); shift != 0) {
    Alignment alignment = align_sides(Sides(problem, LineMap::shifted(shift)));
    if (alignment.is_unchanged) return alignment;
  }
  return align_sides(plain);
}

}  // namespace profpipe::match
