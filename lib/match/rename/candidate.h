// A new function that an old one may have become, the evidence for that, and how it is scored.
#pragma once

#include "match/rename/tier.h"
#include "names/pool.h"

namespace profpipe::match {

using names::Name;

/// The similarity of two functions in each respect, from 0 to 1. A negative value means unknown.
struct Evidence {
  float base_name = -1;
  float scope = -1;
  float arguments = -1;  // Template arguments.
  float signature = -1;
  float callers = -1;     // The share of the old function's callers that now call the new one.
  float call_sites = -1;  // The share that call it at the aligned call site.
  float other_call_sites = -1;  // The share that call only other functions there.
  /// The share that call it elsewhere, but between the same two calls that were kept.
  float nearby_calls = -1;
  float distant_callers = -1;  // The share that call it only through another function.
  float callees = -1;
  float kept_callees = -1;  // The share of the surviving callees that it or a new helper calls.
  float body = -1;
  float new_callers = -1;  // The share of the new function's old callers that called the old one.
  float source = -1;       // The share of their source text that is the same.
  /// 1 if the diff replaces the old definition by the new one, and 0 if the new one was there
  /// before.
  float definition = -1;
  float mentions = -1;  // How far the diff adds the new identifier where it removes the old one.
  /// The same, but only known if the definition is replaced too, and so are many uses.
  float renamed_uses = -1;
  float position = -1;      // How well it has kept its distance from a neighbour in its file.
  float rare_callees = -1;  // How far they share callees that few other functions call.
  float alignment = -1;     // The share of their code that can be aligned.
  /// 1 over the number of new functions that have the old one's layout, or 0 if it is not one of
  /// them.
  float layout = -1;
  /// 0 if the new function's type suits none of the old one's indirect calls. If it does, this is
  /// above a half, and 1 if no other candidate has that type.
  float prototype = -1;
};

struct Candidate {
  Name to = Name::kNone;
  Tier tier = Tier::kNone;
  float score = 0;
  Evidence evidence = {};
  bool is_other_instance = false;  // A template argument was replaced, and no rule explains that.
  bool never_ran = false;          // The old function has no samples.
  bool has_old_symbols = false;    // They show all its calls, and that the new one is really new.
  bool shared_a_pointer = false;   // An indirect call of the old function had other targets too.
  size_t old_callers = 0;          // Evidence::callers is a share of these.
  size_t old_callees = 0;

  /// The numbers of old locations with a counterpart, and of new ones without. Until the bodies are
  /// aligned, these assume a perfect alignment.
  float aligned_code = 0;
  float added_code = 0;
  float lost_calls = 0;  // The old calls whose counterpart makes none.

  float confidence = 0;
};

/// Ranks the candidates of one tier, and is about 0 for inconclusive evidence. Within one base name
/// it is about 9 if everything agrees. From Tier::kStructure down it is the log odds.
float score_of(const Candidate& candidate);

/// Whether a candidate is worth considering. A shared base name suffices unless the other evidence
/// contradicts it. Without one, the evidence must give it a fair chance. An alignment that is still
/// unknown is assumed to be perfect, so that only plausible candidates need be aligned.
bool is_plausible(Candidate candidate);

constexpr float kNoRival = 100;

/// The estimated probability that a candidate is right, rounded to hundredths. `lead` is that of
/// its score over the best rival.
float confidence_of(const Candidate& candidate, float lead = kNoRival);

/// The same for a candidate that would be one of several successors.
float confidence_of_part(const Candidate& candidate);

/// Orders candidates by tier, and within a tier by score.
bool is_stronger(const Candidate& a, const Candidate& b);

}  // namespace profpipe::match
