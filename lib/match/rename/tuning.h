// Every weight, threshold and limit in the pairing of functions, in the order of its stages. A
// change to one alters the output, so check it with `scripts/bench renames` and `scripts/bench
// drift`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "match/rename/tier.h"

namespace profpipe::match {

struct RenameTuning {
  /// Rules such as "__dl_* -> *". Fewer pairs find them in smaller profiles, and by chance.
  struct Prefixes {
    size_t min_pairs = 3;    // If most missing names with the old prefix follow the rule.
    size_t many_pairs = 12;  // If they do not, or if one prefix replaces another.
    size_t max_length = 32;
    size_t max_namesakes = 8;  // An ending that more names share is no evidence.
  } prefixes;

  /// The similarity of two names, from 0 to 1.
  struct NameSimilarity {
    /// Words are compared by this many leading letters, at most 4. Fewer letters match more
    /// plurals and abbreviations, and more unrelated words.
    size_t word_prefix = 4;

    /// The ceiling for different identifiers that share words. Raising it follows more respellings,
    /// but narrows the lead of an identical identifier.
    float shared_words = 0.8F;

    /// The same ceiling for template arguments or signatures that differ only in order or repeats.
    float shared_tokens = 0.95F;

    /// How the similarity of scopes is split. Weight on the innermost scope tolerates a class that
    /// moved; weight on all scopes separates classes of one name in different namespaces.
    float inner_scope = 0.6F;
    float all_scopes = 0.4F;
  } names;

  /// The search for new functions with a given base name. Higher limits miss fewer candidates, at
  /// a cost that is quadratic in the number of instances of a template.
  struct Index {
    size_t small_group = 32;   // A group up to this size is returned whole.
    size_t max_results = 8;    // In a larger group, the search stops once it has this many.
    size_t max_scanned = 128;  // A longer posting list is only sampled.
  } index;

  /// Rules such as "v9 -> v11", learned from the pairs found so far.
  struct Substitution {
    /// Limits on the table that compares two names and on the length of a replacement. Higher
    /// limits learn from longer template names, which takes time and rarely generalizes.
    size_t max_diff_cells = 20'000;
    size_t max_rule_tokens = 16;

    /// The pairs needed for a change that is seen only in signatures. With fewer, one edited
    /// parameter would be expected of every function that uses its type.
    uint32_t min_signature_votes = 2;

    /// A change must occur in more than one in this many pairs that contain its token. A higher
    /// value learns partial renames, and misleads the functions that kept the token.
    uint32_t occurrences_per_vote = 2;
  } substitution;

  /// The search for new functions whose code is laid out as an old one's was.
  struct Layout {
    /// The least size of a function, in locations or in the edges that its probe checksum covers.
    /// Smaller ones would find more renames, but share their layouts with unrelated functions.
    size_t min_locations = 4;
    uint64_t min_checksum_edges = 6;

    /// The lines at the end that a profile may lack, because their code was merged or is cold.
    uint32_t max_trailing_lines = 3;

    size_t max_scanned = 1000;  // Functions of one length. Time grows with it.
    size_t max_results = 24;    // A layout that more functions share suggests none.

    size_t max_twins = 8;  // More functions with the same code are instances of a template.
  } layout;

  /// Evidence from calls and bodies.
  struct Structure {
    /// Limits on the work for one function. Higher limits find more candidates around widely used
    /// functions, where the evidence is weak and the cost is quadratic.
    size_t max_relatives = 16;   // Callers or callees that are consulted.
    size_t max_neighbours = 24;  // A longer list of callers or callees suggests no candidates.
    size_t max_compared = 256;   // Entries that are scanned in any one list.

    /// A function with up to this many callees may be a mere wrapper, so those callees stand in for
    /// it. A higher limit looks through more functions that do work of their own.
    size_t max_wrapper_callees = 3;

    /// The similarity of callees when the old function has none. These lie on either side of the
    /// neutral value; moving them apart trusts more that a profile shows every call.
    float both_are_leaves = 0.6F;
    float only_old_is_leaf = 0.3F;

    /// The credit for a callee that agrees only in base name. More of it pairs callers before their
    /// callees are paired, and confuses callers of common names such as `size`.
    float callee_with_same_base = 0.7F;

    /// The cost of an additional new callee, relative to a missing old one. A higher cost rejects
    /// large unrelated functions, and also true ones whose cold calls the profile lacks.
    float extra_callee = 0.25F;

    /// A shared callee is as rare as one over the number of its callers, and this much is full
    /// evidence. One callee is not enough, since its call may have moved to any new function.
    float full_rarity = 2;

    /// A diff must replace one identifier by another in this many places to outweigh different
    /// bodies. With fewer, a function that was added beside the old one can look like its rename.
    size_t min_renamed_uses = 6;

    /// How far a function is expected to move relative to a landmark. Larger values tolerate more
    /// edits between the two, and tell neighbours apart less well.
    float drift_lines = 5;
    float drift_per_line = 0.1F;  // Of their distance.

    /// The credit for a location whose instructions changed. More tolerates edits; less separates
    /// functions that merely have the same length.
    float changed_shape = 0.4F;

    /// Smoothing for short functions: lines added to both lengths, and the credit for one imaginary
    /// location. Without it, one line would decide; with more, all short functions look alike.
    float length_padding = 2;
    float location_prior = 0.5F;

    /// What unaligned code weighs, where an old location is 1. Higher values reject more unrelated
    /// functions, and more that were extended.
    float gained_call = 3;
    float site_without_block = 0.4F;  // In optimized code, it is unknown whether the site has run.
  } structure;

  /// The score of a candidate: the sum of `weight * (similarity - neutral)` over the known
  /// evidence. A higher weight lets that evidence overrule the rest. A higher neutral value demands
  /// more similarity before it counts in favour, which gains precision and loses recall.
  struct Scoring {
    struct Term {
      float weight;
      float neutral;
    };

    Term scope = {2, 0.4F};
    Term arguments = {2, 0.5F};
    Term signature = {1.5F, 0.5F};
    Term callers = {3, 0.3F};
    Term call_sites = {1.5F, 0};  // Only a bonus, since calls move.
    Term callees = {2.5F, 0.4F};
    Term body = {3, 0.6F};
    Term new_callers = {2, 0.7F};
    Term source = {6, 0.35F};
    Term definition = {2, 0.5F};

    /// A candidate with the same base name is rejected at or below this score. Raising it rejects
    /// more unrelated overloads, and more functions that were rewritten.
    float min_with_base_name = -0.8F;

    /// Keeps "f.cold" from competing with "f.llvm.1" for "f". It must exceed every margin, and a
    /// fragment that is the only contender is still paired.
    float fragment_penalty = 10;
  } scoring;

  /// The log odds that a pair with different base names is right, which also serve as its score.
  /// The weights are a regression on real and seeded renames of whole programs, in which each old
  /// function has one of its candidates or none. A count n enters as log(1 + n). The weights of
  /// nearby calls and of unrelated source are set below their fitted values, since the others were
  /// fitted without them.
  struct Structural {
    using Term = Scoring::Term;

    float bias = -5.1F;
    float name = 0.7F;  // For the scope, template arguments and signature, as in Scoring.
    float base_name = 2.3F;
    float base_name_in_place = 1.9F;  // For the product of that similarity and of the call sites.

    float call_sites = 1.7F;
    float nearby_calls = 1.3F;
    float other_call_sites = -2;
    float distant_callers = 1.8F;
    float agreeing_callers = 1.1F;  // A count.
    float lost_callers = -0.7F;     // A count.
    Term new_callers = {2.1F, 0.3F};
    Term prototype = {10, 0.5F};
    float wrong_prototype = -1.9F;

    Term callees = {1.9F, 0.4F};
    Term kept_callees = {2, 0.57F};  // Multiplied by the count of the old callees.
    float rare_callees = 2.7F;       // For the square root of that evidence.

    Term body = {3.3F, 0.6F};
    Term alignment = {3, 0.6F};
    float aligned_code = 0.43F;  // A count.
    float added_code = -0.65F;   // A count.
    float lost_calls = -2;       // A count.
    Term layout = {2.2F, 0.32F};
    Term position = {3.7F, 0.19F};

    Term source = {10, 0.11F};
    Term unrelated_source = {35, 0.1F};  // Only a penalty. Even a rewrite keeps some of the text.
    Term mentions = {2.2F, 0.65F};       // For the square root of that evidence.
    float old_symbols = 0.6F;

    /// This bonus was set by trial. It outweighs a body that was rewritten.
    Term renamed_uses = {11, 0.3F};

    /// This one is a cost, and not fitted. In a wrong pair, the zeros of a function that never ran
    /// would mark code as cold that may be hot. Old symbols make that rare enough.
    float never_ran = -0.5F;

    /// A less confident candidate is not even listed. A lower value aligns more bodies, which takes
    /// time.
    float minimum = 0.3F;
  } structural;

  /// The probability that a pair is right, as a logistic function of the parts of its score. The
  /// models for one base name were set by trial, since too few such pairs are wrong to fit them.
  struct Confidence {
    struct Model {
      float bias;
      float name;
      float callers;
      float content;
    };

    Model same_qualified_name = {3, 0.3F, 0.3F, 0.3F};
    Model same_arguments = {1.8F, 0.7F, 0.5F, 0.7F};
    Model same_base_name = {0.3F, 0.7F, 0.5F, 0.7F};

    struct Competition {
      float part;  // For each successor of a function that was split.
      float lead;  // The log odds against a rival, for each point of lead over it.
    };

    Competition within_base_name = {-0.6F, 4};
    Competition across_base_names = {-3.2F, 1.5F};

    /// A function of the same base name that every caller now calls in place of the old one is its
    /// successor even if it was rewritten.
    float called_in_place = 1;

    /// Every program that uses a template has instances of it, so another instance is a successor
    /// only if a paired caller now calls it.
    float uncalled_instance = -6;

    /// The same holds for a method of another class with another signature, such as any `close`.
    float uncalled_namesake = -2;

    float minimum = 0.65F;  // The default of --min-confidence.
    float sure = 0.9F;      // A pair below this is shown as doubtful.
    float ceiling = 0.99F;  // Only the user can be certain.
  } confidence;

  /// The rounds in which candidates are accepted.
  struct Pairing {
    struct Phase {
      Tier weakest;    // The weakest tier that is accepted.
      float margin;    // The lead that is required over the next candidate of the same tier.
      float floor;     // The score that is required from Tier::kBaseName down.
      int max_rounds;  // More rounds carry evidence further along call chains, and take time.
    };

    /// Strict phases come first, so that close calls are decided with the most evidence. Lower
    /// margins and floors pair more functions early, and their mistakes mislead later rounds.
    std::array<Phase, 6> phases = {{
        {.weakest = Tier::kBaseName, .margin = 2, .floor = 3, .max_rounds = 2},
        {.weakest = Tier::kBaseName, .margin = 1, .floor = 1, .max_rounds = 6},
        {.weakest = Tier::kBaseName, .margin = 0.3F, .floor = 1, .max_rounds = 4},
        {.weakest = Tier::kStructure, .margin = 1, .floor = 2, .max_rounds = 4},
        {.weakest = Tier::kStructure, .margin = 0.3F, .floor = 0, .max_rounds = 6},
        {.weakest = Tier::kStructure, .margin = 0.01F, .floor = -100, .max_rounds = 4},
    }};

    /// A phase ends when a round pairs at most one in this many of the unpaired functions. A higher
    /// value spends whole rounds on the last few pairs.
    size_t unpaired_per_gain = 500;

    /// Candidates kept for each function. More give fallbacks when the best are taken, but cause
    /// weaker tiers to be scored, which is the costly part.
    size_t candidates_kept = 6;

    /// Rivals listed for each pair in the report, whose size this trades for its detail.
    size_t rivals_reported = 4;

    /// A function is folded into an already paired one if this share of its callers now call that
    /// instead. A lower share saves more counts, and mixes in those of more unrelated overloads.
    float min_folded_call_sites = 0.5F;

    /// Each round follows split and folded functions one call deeper, and realigns their callers.
    int splitting_rounds = 8;
  } pairing;
};

inline constexpr RenameTuning kRenameTuning{};

}  // namespace profpipe::match
