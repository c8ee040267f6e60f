// The weights, thresholds and limits of the matcher, in the order of its stages. Those for pairing
// functions are in rename/tuning.h, and those for instrumented profiles in instr/tuning.h.
//
// The values were chosen by trial on library upgrades, and are compile-time constants. A change to
// one alters the output, so check it against the drift benchmarks in scripts/bench.
#pragma once

#include <cstddef>
#include <cstdint>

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

    /// How far code may lie past the brace that seems to close its function, as it does if the
    /// branches of an #if each close a block. A higher value takes in more of the next functions.
    uint32_t max_overhang = 50;

    /// The lines that are compared if neither the diff nor the locations show where a function
    /// ends.
    uint32_t assumed_length = 8;

    /// Limits on the search. Higher ones follow more overloads and more common lines across files.
    size_t max_namesakes = 16;   // Files of the diff that are tried for one source file.
    size_t max_candidates = 16;  // Old definitions that are tried for one function.
    size_t max_checked = 64;     // Locations, callees or lines that are looked at for each.
    size_t max_repeats = 2;      // A line that is added more often suggests no candidate.
    size_t neighbours = 3;       // New definitions on each side of a removed one that are tried.

    /// The score of an old definition, where 1 is a profiled call that its line mentions.
    float line_zero = 3;   // For or against, if the offset of line 0 implies a first line.
    float similarity = 4;  // Multiplied by the share of the text that is the same.
    float in_place = 1;
    float min_score = 0;  // Below this, the diff is not used for the function.

    /// A new function is taken for the rename of the definition that it replaces if it is this much
    /// more similar to that than to the old function. A lower lead rejects more true merges.
    float other_origin_lead = 0.5F;
  } definitions;

  /// The alignment of two functions' source lines. A word that occurs once on each side weighs 0.7.
  struct Text {
    float bare_line = 0.2F;  // The weight of a line apart from its words.
    float hidden_line = 2;   // The weight of an unchanged line that the diff does not show.

    /// Lines that share less of their weight are unrelated. A lower value follows larger edits, and
    /// pairs more lines that merely use the same variables.
    float min_similarity = 0.4F;

    float paired_by_diff = 0.01F;  // It only decides among equal lines.

    size_t min_pinned_words = 2;  // A shorter line is too common to show that code has moved.
    int32_t max_gap = 300;        // Lines next to a pin that are aligned, in quadratic time.

    /// Limits on the search for the parts of a line that was split.
    int32_t max_parts = 8;  // On each side of the largest.
    size_t max_split_tokens = 200;
  } text;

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

    /// The probability of a case rounds to 0 if its switch has over 200. So this many siblings with
    /// that probability are taken for cases, and not for code that is expected never to run.
    size_t min_improbable_cases = 100;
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

    /// The penalty for putting a line that is known only from the profile on mere jumps. Profiles
    /// have about one in seven such locations, and four in five of the others.
    float only_jumps = -0.4F;

    /// The penalty for putting a line without discriminators on one with some, such as a loop's. It
    /// applies only to optimized code, which has no control flow to tell the two apart.
    float gained_blocks = -0.4F;

    /// The reward for leaving the discriminators of an unchanged line as they are. With much more,
    /// they stay even when a macro on that line has changed.
    float pinned_discriminator = 0.5F;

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

    /// A step costs this much less if it inserts lines in a function that grew, or deletes lines in
    /// one that shrank. A higher value follows reformatted code better. The reduction is smaller if
    /// the length changed by less than the share `full_growth`.
    float shift_with_growth = 0.4F;
    float full_growth = 0.25F;

    /// Counts in one block should be equal, and a block outside a loop cannot outrun its dominator.
    /// Larger magnitudes place lines without calls better, unless the counts are noisy.
    float counts_agree = 0.5F;
    float counts_disagree = -0.8F;
    float equal_in_other_blocks = -0.2F;

    /// The penalty for putting a line that ran in most calls into a block that the compiler expects
    /// never to run, such as one that throws.
    float hot_in_unlikely_block = -2;

    /// The penalty for putting a line that ran more than this many times for each entry outside all
    /// loops. It is less than the reward for a call, since the loop may have moved to the caller.
    float repeated_outside_loop = -2;
    uint64_t min_repeats = 2;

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

    /// A count that suggests a deleted line is kept if this many anchors in a row have moved
    /// together. Fewer keep more counts of unchanged lines, and more of deleted ones.
    size_t min_sure_run = 5;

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

  /// Moving a body into a new helper, of which its function is now a wrapper.
  struct Extraction {
    size_t min_anchors = 4;  // A shorter body aligns with anything.
    size_t max_growth = 16;  // The helper's sites for each anchor. A profile lacks cold lines.

    /// The share of the text that the helper must have, or of the code if the wrapper is shorter
    /// than the old body by the given factor. Lower values follow more edited bodies, and enter
    /// more helpers that are merely called.
    float min_likeness = 0.4F;
    float min_shrinkage = 2.25F;
  } extraction;

  /// Moving an inlinee whose call site is gone.
  struct Reattachment {
    /// How far it may move: down through new wrappers, and up to its callers. Longer moves follow
    /// larger refactorings, and reach more unrelated calls of the same function.
    size_t max_path_calls = 3;
    size_t max_levels_up = 2;

    /// The sites that one search may visit, which trades time for paths through large functions.
    size_t search_budget = 2000;

    /// It may not move into a function or a block that ran this many times less often. A higher
    /// ratio allows for wrappers that gained callers, and lets hot calls move into cold code.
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

    /// The loader inlines by totals, and llvm-profgen counts every byte of code into those. An
    /// estimated sample adds this share of what a measured one does. All of it would be too much,
    /// since many lines of a new helper leave no code.
    double share_of_total = 0.3;

    /// With fewer trips, the compiler optimizes a new loop as if it hardly ran. But a loop with
    /// calls that was inserted into a profiled function is usually short.
    double loop_trips = 5;
    double inserted_loop_trips = 1.5;

    /// A branch that was inserted into a profiled function is usually a rare special case, so its
    /// estimate is multiplied by one of these. It is less rare in a function that has lost more
    /// than this share of its samples, since it may do the work of the lines that are gone.
    double inserted_branch = 0.02;
    double rewritten_branch = 0.2;
    double max_lost_share = 0.03;

    /// Neither holds for a new case of a switch, which often takes over the work of an old one, or
    /// for a block that several paths lead to. This limit is above the 63% that LLVM gives to any
    /// test for a pointer or a number that is not zero.
    uint8_t likely_percent = 70;

    /// A new helper has taken over a lost call only if at most this many counted lines lie between
    /// the two. More follows calls that were moved too, and more helpers that merely share a
    /// callee.
    size_t max_lines_to_helper = 4;

    /// In optimized code, lines without a count get this share of their function's highest count,
    /// if there are this many of them, and one in so many lines. Among fewer, the compiler infers a
    /// count better than this does.
    double uncounted_share = 0.005;
    size_t min_uncounted_lines = 30;
    size_t lines_per_uncounted = 5;

    /// A call through a pointer is divided among the functions that replaced its target, each with
    /// a weight of 1, and the target itself, whose other uses the diff does not show.
    double replaced_target = 0.5;
  } inference;
};

inline constexpr Tuning kTuning{};

}  // namespace profpipe::match
