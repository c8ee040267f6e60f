// Every weight, threshold and limit in the repair of instrumented profiles, in the order of its
// stages. A change to one alters the output, so check it with `scripts/bench repair`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace profpipe::match {

struct InstrTuning {
  /// Old symbols are refused if more than this share of their profiled functions, or of those
  /// functions' counts, have another hash. The right ones fit entirely, and those of a neighbouring
  /// release of clang miss about a tenth.
  double max_misfit = 0.02;

  /// The code that follows an edge is described by this many blocks. More tell long arms apart, and
  /// fill the sketches until all of them look alike.
  struct Regions {
    size_t branch_blocks = 3;
    size_t case_blocks = 10;
  } regions;

  /// Limits on the old sites that one new site is compared with. Higher ones find sites that moved
  /// further, and time grows in proportion.
  struct Search {
    size_t in_predecessor = 400;  // The nearest by line in the function's own old version.
    size_t in_frame = 48;         // The same in other copies of an inlined function.
    size_t frames = 3;            // The innermost frames of a site whose copies are searched.
    size_t copies = 6;            // The hottest copies of one site that can be found there.
    size_t relatives = 4;         // Callers and vanished callees that code may have come from.
  } search;

  /// The score of an old site as the origin of a new one is a sum of these. Each is multiplied by a
  /// similarity from 0 to 1. A higher weight lets that evidence overrule the rest.
  struct Scoring {
    float same_line = 3;
    float unchanged = 3;  // In addition, if the function that has the line is the same as before.
    float near_line = 1.5F;  // It halves at a distance of `near_lines`.
    float near_lines = 3;
    float same_column = 0.7F;
    float same_instance = 0.5F;   // Not merely the same template.
    float same_base_name = 0.7F;  // For functions that are not paired.
    float context = 2;            // The calls through which the site was inlined.
    float predecessor = 1;        // The old site is in the old version of the whole function.
    float same_position = 3;      // There the graph is the same, and so is the site's place in it.
    float operation = 0.7F;       // These three are parts of the test that decides.
    float constants = 1;
    float type = 0.3F;
    float operands = 2;
    float block = 1;
    float outcome_code = 1.4F;
    float outcome_callees = 1.4F;
    float outcome_lines = 1.2F;
    float inverted = -1.5F;     // The outcomes are swapped, although the predicate is the same.
    float other_kind = -1;      // A branch became a select, or the reverse.
    float per_doubling = 0.1F;  // Of the old count, so that hot copies prevail among equals.
  } scoring;

  /// How scores become probabilities.
  struct Blending {
    /// An old site weighs e to the power of this times its score. Sharper weights trust the best
    /// candidate more, and hedge less where it is wrong.
    float sharpness = 1.2F;

    /// The static estimate takes part as if it were a site with this score.
    float prior = 9;

    /// From this score on a site counts as recognized.
    float recognized = 10;

    /// From this one it is not doubted, and only rivals within the margin are blended in, so that
    /// an outcome that never happened stays at zero. The very same site has no rivals elsewhere.
    float certain = 15;
    float margin = 1.5F;

    /// Of each outcome of a doubtful branch. Code that is wrongly cold loses more than code that is
    /// wrongly warm.
    double min_probability = 0.05;

    /// A switch or a value site has no useful static estimate, so less is asked of its origin.
    float lenient = 4;
  } blending;

  /// The cases of a switch are scored by the code that follows them, as outcomes are, and by these.
  struct Cases {
    float line = 0.7F;   // Multiplies the score of their first lines.
    float value = 0.6F;  // It is low because enumerations are renumbered.

    /// Two cases that are each other's best are paired from the first score on, and are not doubted
    /// from the second.
    float paired = 2.5F;
    float certain = 4;

    /// If pairs carry this share of the old count, calibration leaves the switch alone.
    double paired_share = 0.5;

    /// Any other case blends its best rivals as a site does, and the prior stands for a share of
    /// the mean count. A rival that is paired already passes on only a share of its count.
    size_t rivals = 6;
    float sharpness = 3;
    float prior = 1.8F;
    double share_of_mean = 0.3;
    double share_of_taken = 0.5;

    size_t max_pairs = 250'000;  // In a larger switch, only cases of the same value are compared.
  } cases;

  struct Calibration {
    /// Code should run at least this share as often as in the function's old version, and a callee
    /// at most this multiple of all its old executions. Tighter bounds correct more guesses, and
    /// resist more real changes of behaviour.
    double min_of_old_count = 0.8;
    double max_of_old_executions = 2;
    double min_of_old_loop = 0.5;  // A loop that runs less often than this is lengthened.

    double max_step = 8;      // The most that one round multiplies the odds of an edge by.
    double tolerance = 0.05;  // A smaller change is not worth another round.
    int rounds = 12;
  } calibration;

  /// One wrong exit changes a loop's count by any factor, and hot and cold are relative to the
  /// hottest code, so loops are bounded.
  struct Loops {
    double min_of_old_trips = 0.9;
    double max_of_old_trips = 1.1;
    double max_new_trips = 4;  // For a loop that was not recognized.

    /// No block outruns the hottest block of the old functions that it draws on by more than this.
    double max_of_old_hottest = 1.5;

    /// A loop that would run less often than its old version gets up to this many times the trips.
    double max_lengthening = 30;

    /// If a loop's exits cannot bring it within its bounds, it may exceed them by this factor.
    /// Beyond that it is forced to keep them, and less flow leaves it than has entered.
    double max_excess = 2;

    size_t max_depth = 32;  // Deeper loops run once, which keeps the time linear.
    int rounds = 8;         // Of adjusting a loop's exits, and of settling irreducible loops.
  } loops;

  struct Entries {
    /// A function keeps its entry count unless the share of its executions that are inlined changes
    /// by more than this. A lower value follows the pre-inliner more closely, and replaces more
    /// measured records by estimates.
    double max_inlining_shift = 0.1;

    /// Its callers overrule its old count if they call it this many times as often.
    double max_growth = 4;

    /// The share that is counted of the calls in the branches and loops of a function without a
    /// past. Guesses multiply along calls, and with a higher share a new feature that never runs
    /// can outweigh the whole profile, and so raise the threshold for hot code.
    double guessed_calls = 0.5;

    int rounds = 8;  // Each carries counts one call deeper into new functions.
  } entries;
};

inline constexpr InstrTuning kInstrTuning{};

}  // namespace profpipe::match
