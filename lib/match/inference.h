// Counts for code that the profile has never seen.
//
// To the compiler a call without samples is cold, so a new helper in a hot loop would not be
// inlined, and neither would anything below it. A block's count is known from any old line in it,
// and so is that of each call there. We follow such calls down, and share out a callee's entries
// among its blocks as its old profile did, or else by static branch probabilities.
//
// These are estimates, and they add nothing to the total of the function that they stand in. Errors
// multiply on the way down, so they are also kept in proportion to what was measured there.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "match/forest.h"
#include "match/programs.h"
#include "match/relocation.h"

namespace profpipe::match {

class Inference {
 public:
  Inference(const Programs& programs, Relocations& relocations)
      : programs_(programs), relocations_(relocations) {}

  /// Touches only nodes that have changed, and adds nodes only below them.
  void fill(Forest& forest);

 private:
  /// By block of a new function.
  struct Model {
    std::vector<std::optional<double>> per_entry;  // As in the old function's hottest copy.
    std::vector<bool> is_old;  // Some copy of the old function has a line there.
    std::vector<bool> has_calls;
    std::vector<bool> is_cold;  // It calls a function that was in the profile and never ran.
  };

  struct Origin {
    uint32_t payer;  // The nearest node that the profile had. Its total stays as it is.
    size_t depth;    // Below that.
  };

  struct Guess {
    uint32_t node;
    const symbols::Site* site;
    uint64_t count;
  };

  const Model& model_of(Name name, const symbols::Outline& outline);
  std::vector<uint64_t> block_counts(Forest& forest, uint32_t place,
                                     const symbols::Outline& outline);
  bool is_worth_inlining(Name callee) const;
  void fill_node(Forest& forest, uint32_t place, const symbols::Outline& outline);
  void add_guesses(Forest& forest, const std::vector<double>& measured);

  const Programs& programs_;
  Relocations& relocations_;
  std::unordered_map<Name, Model> models_;
  std::vector<Origin> origins_;  // By node.
  std::vector<Guess> guesses_;
  size_t most_nodes_ = 0;
};

}  // namespace profpipe::match
