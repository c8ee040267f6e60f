// Every weight, threshold and limit of the matcher, in the order of its stages.
//
// The values were chosen by trial on library upgrades, and are compile-time constants. A change to
// one alters the output, so check it against the drift benchmarks in scripts/bench.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "match/rename/tier.h"

namespace profpipe::match {

struct Tuning {
  /// The description of the old program.
  struct Description {
    /// A copy of a body replaces the counts of an earlier copy if it is this many times as hot.
    /// 1 would always find the hottest copy, but could reset the counts once for every copy.
    uint64_t hotter_copy_ratio = 2;
  } description;

  /// Finding the old and the new definition of a function in a diff.
  struct Definitions {
    /// Limits on the text of one function. Higher ones cover generated code, and take time.
    uint32_t max_declaration_lines = 12;
    size_t max_line_length = 1000;
    uint32_t max_length = 20'000;

    /// The lines that are compared if neither the diff nor the locations show where a function
    /// ends.
    uint32_t assumed_length = 8;

    /// Limits on the search. Higher ones follow more overloads and more common lines across files.
    size_t max_candidates = 16;  // Old definitions that are tried for one function.
    size_t max_checked = 64;     // Locations, callees or lines that are looked at for each.
    size_t max_repeats = 2;      // A line that is added more often suggests no candidate.
    size_t neighbours = 3;       // New definitions on each side of a removed one that are tried.

    /// The score of an old definition, where 1 is a profiled call that its line mentions.
    float line_zero = 3;   // For or against, if the offset of line 0 implies a first line.
    float similarity = 4;  // Multiplied by the share of the text that is the same.
    float in_place = 1;
    float min_score = 0;  // At or below this, the diff is not used for the function.
  } definitions;

  /// The alignment of two functions' source lines. A word that occurs once on each side weighs 0.7.
  struct Text {
    float bare_line = 0.2F;  // The weight of a line apart from its words.
    float hidden_line = 2;   // The weight of an unchanged line that the diff does not show.

    /// Lines that share less of their weight are unrelated. A lower value follows larger edits, and
    /// pairs more lines that merely use the same variables.
    float min_similarity = 0.4F;

    size_t min_pinned_words = 2;  // A shorter line is too common to show that code has moved.
    int32_t max_gap = 300;        // Lines next to a pin that are aligned, in quadratic time.
  } text;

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

  /// Evidence from calls and bodies.
  struct Structure {
    /// Limits on the work for one function. Higher limits find more candidates around widely used
    /// functions, where the evidence is weak and the cost is quadratic.
    size_t max_relatives = 16;   // Callers or callees that are consulted.
    size_t max_neighbours = 24;  // A longer list of callers or callees suggests no candidates.
    size_t max_compared = 256;   // Entries that are scanned in any one list.

    /// A probe checksum suggests candidates only if its CFG has this many edges. Smaller graphs
    /// would find more renames, but are shared by unrelated functions.
    uint64_t min_checksum_edges = 6;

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

    Term base_name = {2, 1};  // Only a penalty, since most candidates share the base name.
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

  /// The probability that a pair is right, as a logistic function of the parts of its score. The
  /// model for other base names is a regression on real and seeded renames of whole programs,
  /// rounded and adjusted by trial. Those have too few wrong pairs of one base name to fit the
  /// other models.
  struct Confidence {
    struct Model {
      float bias;
      float base_name;
      float name;
      float callers;
      float content;
      float part = -0.6F;  // For each successor of a function that was split.
      float lead = 4;      // The log odds against a rival, for each point of lead over it.
    };

    Model same_qualified_name = {3, 0, 0.3F, 0.3F, 0.3F};
    Model same_arguments = {1.8F, 0, 0.7F, 0.5F, 0.7F};
    Model same_base_name = {0.8F, 0, 0.7F, 0.5F, 0.7F};
    Model other_base_name = {-5.1F, 3.5F, 0.7F, 0.8F, 1.25F, -1.5F, 1.5F};

    /// More terms of the model for other base names.
    struct Structural {
      float rare_callees = 3.9F;      // Multiplied by the square root of that evidence.
      float agreeing_callers = 1.3F;  // Multiplied by the logarithm of one more than their number.
      Scoring::Term alignment = {4, 0.6F};
      Scoring::Term prototype = {4.5F, 0.5F};
      float old_symbols = 1.3F;

      /// Without old symbols, a function that never ran has no calls to compare. In a wrong pair,
      /// its zeros would also mark code as cold that may be hot.
      float never_ran = -1;

      /// A less confident candidate is not even listed. A lower value aligns more bodies, which
      /// takes time.
      float minimum = 0.3F;
    } structural;

    /// A function of the same base name that every caller now calls in place of the old one is its
    /// successor even if it was rewritten.
    float called_in_place = 1;

    /// Every program that uses a template has instances of it, so another instance is a successor
    /// only if a paired caller now calls it.
    float uncalled_instance = -6;

    /// The same holds for a method of another class with another signature, such as any `close`.
    float uncalled_namesake = -2;

    float minimum = 0.75F;  // The default of --min-confidence.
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
    std::array<Phase, 5> phases = {{
        {.weakest = Tier::kBaseName, .margin = 2, .floor = 3, .max_rounds = 2},
        {.weakest = Tier::kBaseName, .margin = 1, .floor = 1, .max_rounds = 6},
        {.weakest = Tier::kBaseName, .margin = 0.3F, .floor = 1, .max_rounds = 4},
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

  /// How well a new call explains an old one, where 1 is a call of the paired function. Higher
  /// values keep more changed calls as anchors, and let more unrelated calls attract them.
  struct Affinity {
    float same_prototype = 0.8F;  // The new call is indirect, and has the old callee's type.
    float same_base_name = 0.7F;
    float wrapper = 0.5F;         // One of the callees is a small wrapper of the other.
    float indirect_call = 0.4F;   // The new call is indirect, so it may reach any function.
    float both_unpaired = 0.15F;  // The callees may yet prove to be one function.

    /// The most sites or callees of a wrapper. Larger functions call too much to be evidence.
    size_t max_wrapper_size = 16;
  } affinity;

  /// What the static probabilities of blocks reveal.
  struct ControlFlow {
    /// A block with this probability is as good as unconditional, like the body of a loop.
    uint8_t sure_percent = 90;

    /// The probability that LLVM gives to staying in a loop, whatever its condition.
    uint8_t in_loop_percent = 97;

    size_t min_cases = 4;  // With fewer, a switch cannot be told from consecutive branches.
  } control_flow;

  /// The scores of the alignment of old anchors with new ones.
  struct Alignment {
    /// The unit: the reward for aligning any two anchors. Relative to the penalties, more of it
    /// keeps more counts, and puts more of them on the wrong code.
    float aligned = 1;

    /// Calls. Larger magnitudes let one call outweigh a longer run of plain lines, which is right
    /// unless the call itself was moved or replaced.
    float same_call = 5;  // Multiplied by the affinity.
    float other_call = -1.2F;
    float lost_call = -1.5F;
    float gained_call = -0.7F;  // Mild, because a profile omits calls that never ran.

    /// Discriminators and opcode hashes. Larger magnitudes tell similar lines apart, but lose a
    /// line that was edited in place.
    float same_discriminator = 0.5F;
    float other_discriminator = -0.5F;
    float same_shape = 1.5F;
    float other_shape = -0.5F;

    /// The reward for following the diff to an edited line, multiplied by the similarity of the
    /// texts. More of it trusts the text over the calls and counts.
    float edited_line = 4;

    /// The reward for aligning the first lines. More of it resists shifting the whole body.
    float function_start = 2;

    /// Per doubling of the distance moved. It is small so that it only breaks ties, such as between
    /// two equal calls.
    float distance = -0.01F;

    /// The costs of a step between consecutive pairs. Higher costs explain a change by fewer edits,
    /// and miss small ones that lie close together.
    float shift = -0.9F;               // The shift differs from that of the previous pair.
    float shift_per_doubling = -0.2F;  // Of that difference.
    float skipped_anchor = -0.1F;      // For each new anchor that the step passes over,
    size_t max_skips_charged = 4;      // up to this many.
    float far_jump = -2.5F;            // The most that any step costs.

    /// Counts in one block should be equal, and a block outside a loop cannot outrun its dominator.
    /// Larger magnitudes place lines without calls better, unless the counts are noisy.
    float counts_agree = 0.5F;
    float counts_disagree = -0.8F;
    float equal_in_other_blocks = -0.2F;

    /// The penalty for putting a line that ran in most calls into a block that the compiler expects
    /// never to run, such as one that throws.
    float hot_in_unlikely_block = -2;

    /// Counts agree below this relative gap, and the penalty for disagreeing grows with the gap at
    /// this slope. A wider tolerance or a gentler slope suits noisier profiles, and says less.
    float count_tolerance = 0.02F;
    float count_gap_slope = 2;

    /// For each anchor that is still in place, the lead that a new alignment needs over moving
    /// nothing. More protects unchanged functions, and overlooks more small edits.
    float min_gain_per_anchor = 0.1F;

    /// A function counts as unchanged with one stray anchor in this many, because optimization
    /// leaves some even in a fresh profile. A higher value realigns more unchanged functions; a
    /// lower one overlooks more edits.
    size_t anchors_per_stray = 5;
    size_t strays_per_other_call = 3;   // A replaced call counts as this many strays.
    size_t probes_per_other_call = 10;  // With an equal checksum, only replaced calls count.

    /// In a function with this many anchors, optimized symbols say too little about a line that is
    /// further than this from a matched call, unless it moved together with the calls on both
    /// sides. Its count is dropped, and the compiler infers one.
    size_t min_anchors_for_doubt = 60;
    uint32_t max_lines_from_call = 2;

    /// A run of lines is trusted too if it has kept this many steps that are not to the next line.
    /// Fewer keep more counts of lightly edited functions, and more wrong ones in rewritten code.
    size_t min_irregular_steps = 2;

    /// In such a function, a line that is this many times as hot as the median of its new block is
    /// dropped too. A lower ratio also drops lines whose neighbours were merely optimized away.
    uint64_t outlier_ratio = 2;

    /// How far code may precede the line that offsets count from. Anything further up is taken for
    /// the line 0 of a function that moved. A higher value allows for longer declarations, and
    /// misreads the line 0 of more functions at the top of a file.
    int32_t max_declaration_lines = 4;

    /// Limits on the search. Higher ones find the best alignment across larger edits, and time
    /// grows in proportion.
    size_t old_lookback = 3;      // Preceding old anchors that a step may start from.
    size_t new_lookback = 5;      // The same for new anchors.
    size_t callees_compared = 4;  // At one location.
    size_t max_cells = 200'000;   // A larger problem is searched in a band,
    size_t min_band_width = 16;   // which is never narrower than this.
  } alignment;

  /// Finding how far a stretch of a large function has moved, by the spacing of its lines.
  struct Band {
    /// The anchors that are compared, and how many of them may lack a counterpart. A shorter window
    /// fits between closer edits, and more often by chance.
    size_t window = 48;
    size_t max_misses = 3;

    size_t stride = 12;      // The anchors from one window to the next.
    int32_t max_jump = 512;  // The lines by which the shift may change there. Time grows with it.
  } band;

  /// Moving an inlinee whose call site is gone.
  struct Reattachment {
    /// How far it may move: down through new wrappers, and up to its callers. Longer moves follow
    /// larger refactorings, and reach more unrelated calls of the same function.
    size_t max_path_calls = 3;
    size_t max_levels_up = 2;

    /// The sites that one search may visit, which trades time for paths through large functions.
    size_t search_budget = 2000;

    /// It may not move into a function that was entered this many times less often. A higher ratio
    /// allows for wrappers that gained callers, and lets hot calls move into cold code.
    uint64_t max_entry_ratio = 8;
  } reattachment;

  /// Estimated counts for new code. Higher values let the compiler inline more of the new hot code,
  /// and waste more of its budget on code that is really cold.
  struct Inference {
    size_t max_depth = 4;  // Levels of estimated inlinees below a profiled one.

    /// The loader inlines a hot inlinee whatever its size. A larger callee therefore gets only a
    /// count for its call, and the compiler's own inliner weighs the cost.
    size_t max_callee_sites = 25;

    /// An inline tree of N nodes may grow to `max_growth * N + growth_allowance`.
    size_t max_growth = 3;
    size_t growth_allowance = 64;

    /// The estimates below a node may add up to this multiple of what was measured there.
    double max_estimated_ratio = 2;

    /// This is low on purpose: new branches often handle errors, and new helpers are partly
    /// optimized away. A block that is nearly sure to run, such as the body of a loop, is exempt.
    double discount = 0.7;

    /// With fewer trips, the compiler optimizes a new loop as if it hardly ran. But a loop with
    /// calls that was inserted into a profiled function is usually short.
    double loop_trips = 5;
    double inserted_loop_trips = 1.5;

    /// A branch that was inserted into a profiled function is usually a rare special case, so its
    /// estimate is multiplied by this. That does not hold for a new case of a switch, which often
    /// takes over the work of an old one.
    double inserted_branch = 0.2;

    /// Nor does it hold for a block that several paths lead to. This limit is above the 63% that
    /// LLVM gives to any test for a pointer or a number that is not zero.
    uint8_t likely_percent = 70;

    /// A call through a pointer is divided among the functions that replaced its target, each with
    /// a weight of 1, and the target itself, whose other uses the diff does not show.
    double replaced_target = 0.5;
  } inference;
};

inline constexpr Tuning kTuning{};

}  // namespace profpipe::match
