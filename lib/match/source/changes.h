// What the source diff says about an old function and a new one: whether one replaced the other,
// how much text they share, and where each line went.
//
// A profile has only offsets from a first line that it does not state. That line is taken from the
// old symbols if there are any. Otherwise it is where the new function's first line came from, or a
// removed line that defines the old name, whichever agrees best with the calls in the profile.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "match/program/old_program.h"
#include "match/rename/candidate.h"
#include "match/source/changed_files.h"
#include "match/source/mentions.h"
#include "match/source/text_alignment.h"

namespace profpipe::match {

struct MatchState;

/// Several threads may use this at once.
class SourceChanges {
 public:
  struct Comparison {
    const TextAlignment* text;
    bool is_in_place;   // The new definition is, or directly replaces, the old one.
    bool is_confirmed;  // The profile or the old symbols agree with the place of the old one.
  };

  /// `diff` and `state` must outlive this.
  SourceChanges(const source::Diff& diff, const MatchState& state, const Warn& warn);

  /// Returns nothing if the diff does not cover both functions.
  std::optional<Comparison> compare(Name from, const Build::Function& to) const;

  /// Appends the new functions that are defined near the place of the old one's removed definition,
  /// or that have some of its removed lines.
  void find_successors(Name from, std::vector<Name>& found) const;

  /// Fills in the evidence about the source, the definition and the mentions, as far as it is
  /// known.
  void add_evidence(Name from, const Build::Function& to, Evidence& evidence) const;

  const source::Diff& diff() const { return diff_; }

  /// Whether no file of the diff is one of the new build.
  bool empty() const { return new_files_.empty(); }

 private:
  struct Place {
    const source::FileDiff* file;
    uint32_t line;

    auto operator<=>(const Place&) const = default;
  };

  using Places = llvm::SmallVector<Place, 2>;

  void index(const source::FileDiff& file);
  std::string_view identifier(Name function) const;
  Places removed_definitions(Name from, const source::FileDiff* preferred) const;
  Places origins(Name from, const Build::Function& to, Place place) const;
  bool has_other_origin(Name from, const Build::Function& to, float similarity) const;
  float agreement(Name from, Place place) const;
  Excerpt old_excerpt(Name from, Place place) const;
  Excerpt new_excerpt(const Build::Function& function, Place place) const;
  const TextAlignment& aligned(const Excerpt& from, const Excerpt& to) const;
  void add_functions_around(Place place, size_t before, size_t after,
                            std::vector<Name>& found) const;

  const source::Diff& diff_;
  const MatchState& state_;
  ChangedFiles old_files_;
  ChangedFiles new_files_;
  Mentions mentions_;
  llvm::StringMap<Places> removed_definitions_;  // By the identifier that a line may define.
  llvm::StringMap<Places> added_lines_;          // By their code.
  std::map<Place, std::vector<Name>> new_functions_;

  /// The instances of a template share their text, so each comparison is made once.
  mutable std::map<std::pair<Excerpt, Excerpt>, TextAlignment> alignments_;
  mutable std::mutex mutex_;
};

}  // namespace profpipe::match
