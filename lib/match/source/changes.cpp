#include "match/source/changes.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/rename/tuning.h"
#include "match/source/definitions.h"
#include "match/state.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kDefinitions = kTuning.definitions;

/// Extends the length of a definition, which is 0 if unknown, to the last of these ascending
/// offsets. One that lies far beyond a known end is of code that the optimizer moved in from
/// elsewhere.
uint32_t extended(uint32_t length, const auto& offsets) {
  const bool is_known = length > 0;
  for (const uint32_t offset : offsets) {
    if (offset >= (is_known ? length + kDefinitions.max_overhang : kDefinitions.max_length)) break;
    length = std::max(length, offset + 1);
  }
  return std::max(length, 1U);
}

}  // namespace

SourceChanges::SourceChanges(const source::Diff& diff, const MatchState& state, const Warn& warn)
    : diff_(diff),
      state_(state),
      old_files_(diff, &source::FileDiff::before, state.old_build, state.tokenizer, warn),
      new_files_(diff, &source::FileDiff::after, state.build, state.tokenizer, warn),
      mentions_(diff) {
  for (const source::FileDiff& file : diff.files) index(file);
  for (const Build::Function& function : state.build.functions()) {
    if (const source::FileDiff* file = new_files_.find(function))
      new_functions_[{file, function.line}].push_back(function.name);
  }
}

void SourceChanges::index(const source::FileDiff& file) {
  for (const uint32_t line : file.before.changed_lines()) {
    for (const std::string_view name : names_defined(file.before, line))
      removed_definitions_[name].push_back({&file, line});
  }
  for (const uint32_t line : file.after.changed_lines()) {
    Places& places = added_lines_[code_of(*file.after[line].text)];
    if (places.size() <= kDefinitions.max_repeats) places.push_back({&file, line});
  }
}

std::string_view SourceChanges::identifier(Name function) const {
  return identifier_of(state_.tokenizer.base_name(function));
}

/// The removed lines that may define an old function. If there are many, only those in the
/// preferred file are returned.
SourceChanges::Places SourceChanges::removed_definitions(Name from,
                                                         const source::FileDiff* preferred) const {
  if (const Build::Function* old = state_.old_build.find(from);
      old != nullptr && old->line != 0 && !old->has_name_collision) {
    const source::FileDiff* file = old_files_.find(*old);
    if (file != nullptr && file->before[old->line].is_changed) return {{file, old->line}};
    return {};
  }
  const auto found = removed_definitions_.find(identifier(from));
  if (found == removed_definitions_.end()) return {};
  if (found->second.size() <= kDefinitions.max_candidates) return found->second;
  const auto own = std::ranges::equal_range(found->second, preferred, {}, &Place::file);
  return {own.begin(), own.begin() + std::min(own.size(), kDefinitions.max_candidates)};
}

/// The places where the old function may have been defined, if it became the one at `place`.
SourceChanges::Places SourceChanges::origins(Name from, const Build::Function& to,
                                             Place place) const {
  if (const Build::Function* old = state_.old_build.find(from);
      old != nullptr && old->line != 0 && !old->has_name_collision) {
    const source::FileDiff* file = old_files_.find(*old);
    return file == nullptr ? Places() : Places{{file, old->line}};
  }
  const source::SourceLine first = place.file->after[place.line];
  const bool keeps_identifier = identifier(from) == identifier(to.name);
  Places places = removed_definitions(from, place.file);
  if (!first.is_changed) {
    // A macro can rename a function without a change to its definition.
    if (keeps_identifier ||
        (places.empty() && first.text && mentions(*first.text, identifier(from))))
      places.insert(places.begin(), {place.file, first.other});
  } else if (keeps_identifier && identifier(from).empty()) {
    // A lambda has no name to look for, so it may come from any line that this one replaced.
    for (uint32_t line = first.other;
         places.size() < kDefinitions.max_candidates && place.file->before[line].is_changed; ++line)
      places.push_back({place.file, line});
  }
  return places;
}

/// Scores the claim that an old function started at `place`. It gains for each profiled call that
/// its line mentions, and loses for each count on a line without code.
float SourceChanges::agreement(Name from, Place place) const {
  const ProfiledBody* body = state_.old.body(from);
  if (body == nullptr || body->anchors.empty() || state_.has_probes) return 0;
  float score = 0;
  for (const Anchor& anchor : llvm::ArrayRef(body->anchors).take_front(kDefinitions.max_checked)) {
    if (anchor.location.offset >= kDefinitions.max_length) break;
    const auto text = place.file->before[place.line + anchor.location.offset].text;
    if (!text) continue;
    if (code_of(*text).empty()) score -= 1;
    if (llvm::any_of(llvm::ArrayRef(anchor.callees).take_front(kDefinitions.max_checked),
                     [&](Name callee) { return mentions(*text, identifier(callee)); }))
      score += 1;
  }
  if (const std::optional<uint32_t> first = first_line_implied(body->anchors))
    score += *first == place.line ? kDefinitions.line_zero : -kDefinitions.line_zero;
  return score;
}

Excerpt SourceChanges::old_excerpt(Name from, Place place) const {
  uint32_t length = length_of_definition(place.file->before, place.line);
  if (const ProfiledBody* body = state_.old.body(from); body != nullptr && !state_.has_probes) {
    length = extended(length, llvm::map_range(body->anchors,
                                              [](const Anchor& at) { return at.location.offset; }));
  }
  return {place.file, place.line, length > 0 ? length : kDefinitions.assumed_length};
}

Excerpt SourceChanges::new_excerpt(const Build::Function& function, Place place) const {
  uint32_t length = length_of_definition(place.file->after, place.line);
  if (!state_.has_probes && !function.locations.sites.empty()) {
    length = extended(length, llvm::map_range(function.locations.sites,
                                              [](const symbols::Site& at) { return at.offset; }));
  }
  return {place.file, place.line, length > 0 ? length : kDefinitions.assumed_length};
}

const TextAlignment& SourceChanges::aligned(const Excerpt& from, const Excerpt& to) const {
  std::unique_lock lock(mutex_);
  if (const auto known = alignments_.find({from, to}); known != alignments_.end())
    return known->second;
  lock.unlock();
  TextAlignment alignment = align_text(from, to);
  lock.lock();
  return alignments_.try_emplace({from, to}, std::move(alignment)).first->second;
}

std::optional<SourceChanges::Comparison> SourceChanges::compare(Name from,
                                                                const Build::Function& to) const {
  const Place place{new_files_.find(to), to.line};
  if (place.file == nullptr || to.has_name_collision) return std::nullopt;
  const Places places = origins(from, to, place);
  if (places.empty()) return std::nullopt;
  const Excerpt excerpt = new_excerpt(to, place);
  const source::SourceLine first = place.file->after[place.line];

  std::optional<Comparison> best;
  float best_score = kDefinitions.min_score;
  for (const Place origin : places) {
    const TextAlignment& text = aligned(old_excerpt(from, origin), excerpt);
    const source::SourceLine old_first = origin.file->before[origin.line];
    const bool is_in_place =
        origin.file == place.file && old_first.is_changed == first.is_changed &&
        (first.is_changed ? old_first.other == place.file->before[first.other].other
                          : first.other == origin.line);
    const float confirmation = agreement(from, origin);
    const float score = confirmation + kDefinitions.similarity * text.similarity +
                        (is_in_place ? kDefinitions.in_place : 0);
    // Texts that share nothing are compared too, since that is evidence against a rename.
    if (score < best_score || (best && score == best_score)) continue;
    best_score = score;
    best = {&text, is_in_place, confirmation > 0 || state_.old_build.locations(from) != nullptr};
  }
  return best;
}

/// Appends the functions at the definitions that precede or are at `place`, and those after it.
void SourceChanges::add_functions_around(Place place, size_t before, size_t after,
                                         std::vector<Name>& found) const {
  auto first = new_functions_.upper_bound(place);
  size_t count = after;
  for (; before > 0 && first != new_functions_.begin(); --before, ++count) --first;
  for (; count > 0 && first != new_functions_.end(); --count, ++first) {
    if (first->first.file == place.file &&
        first->second.size() <= kRenameTuning.structure.max_neighbours)
      llvm::append_range(found, first->second);
  }
}

void SourceChanges::find_successors(Name from, std::vector<Name>& found) const {
  for (const Place place : removed_definitions(from, nullptr)) {
    if (agreement(from, place) < 0) continue;
    const source::FileVersion& before = place.file->before;
    add_functions_around({place.file, before[place.line].other}, kDefinitions.neighbours,
                         kDefinitions.neighbours, found);
    const uint32_t length =
        std::min<uint32_t>(old_excerpt(from, place).length, kDefinitions.max_checked);
    for (uint32_t line = place.line + 1; line < place.line + length; ++line) {
      const auto added = added_lines_.find(code_of(before[line].text.value_or("")));
      if (added == added_lines_.end() || added->second.size() > kDefinitions.max_repeats) continue;
      for (const Place copy : added->second) add_functions_around(copy, 1, 0, found);
    }
  }
}

/// Whether a new definition replaces that of another function, and has nearly its text. The old
/// function `from` has the given similarity to it.
bool SourceChanges::has_other_origin(Name from, const Build::Function& to, float similarity) const {
  const Place place{new_files_.find(to), to.line};
  if (place.file == nullptr || !place.file->after[place.line].is_changed) return false;
  const source::FileVersion& before = place.file->before;
  const uint32_t first = place.file->after[place.line].other;
  for (uint32_t line = first;
       line < first + kDefinitions.max_declaration_lines && before[line].is_changed; ++line) {
    const auto names = names_defined(before, line);
    if (names.empty() || llvm::is_contained(names, identifier(from))) continue;
    const Excerpt excerpt = new_excerpt(to, place);
    const uint32_t length = length_of_definition(before, line);
    const float other =
        aligned({place.file, line, length > 0 ? length : excerpt.length}, excerpt).similarity;
    if (other > similarity + kDefinitions.other_origin_lead) return true;
  }
  return false;
}

void SourceChanges::add_evidence(Name from, const Build::Function& to, Evidence& evidence) const {
  const Mentions::Overlap overlap = identifier(from) == identifier(to.name)
                                        ? Mentions::Overlap()
                                        : mentions_.compare(identifier(from), identifier(to.name));
  evidence.mentions = overlap.share;
  const std::optional<Comparison> comparison = compare(from, to);
  // The new function's own past has the right identifier too. If the class differs, only the
  // profile can show that this past is the old function.
  const bool may_be_namesake =
      identifier(from) == identifier(to.name) && evidence.scope < kRenameTuning.names.inner_scope;
  if (comparison && (comparison->is_confirmed || !may_be_namesake)) {
    evidence.source = comparison->text->similarity;
    if (comparison->is_in_place) evidence.definition = 1;
  }
  if (evidence.definition == 1 && overlap.runs >= kRenameTuning.structure.min_renamed_uses)
    evidence.renamed_uses = overlap.share;
  if (evidence.definition == 1 || to.line == 0 || identifier(from) == identifier(to.name) ||
      new_files_.is_rejected(to))
    return;

  // A function that was already there under its name is not the new name of one that was removed.
  const source::FileDiff* file = new_files_.find(to);
  // An edited definition counts too, unless the name is mangled and so may have overloads.
  const bool was_edited = identifier(to.name) == state_.pool.text(to.name) &&
                          removed_definitions_.contains(identifier(to.name));
  const bool was_there =
      file == nullptr ? !diff_.omits_files : !file->after[to.line].is_changed || was_edited;
  if ((was_there || (evidence.source >= 0 && has_other_origin(from, to, evidence.source))) &&
      !removed_definitions(from, nullptr).empty())
    evidence.definition = 0;
}

}  // namespace profpipe::match
