#pragma once

#include <cstdint>
#include <vector>

#include "sample/function.h"
#include "support/hash_index.h"

namespace profpipe::sample {

/// The running sum of all that the inputs say about one function.
///
/// It is a Function in order of first appearance, with a hash index on each list. So adding takes
/// time in proportion to what is added, whatever its order and however large the sum has grown,
/// and lookups do not wait for each other as the steps of a sorted merge do.
class FunctionSum {
 public:
  /// An empty sum with the identity of `function`.
  explicit FunctionSum(const Function& function);

  /// Whether `function` has the same context, name, checksum, and context and probe flags.
  bool has_identity_of(const Function& function) const;

  /// Adds `function` times `weight`. Inlinees with different checksums stay apart.
  void add(const Function& function, uint64_t weight);

  /// Whether a count has reached 2^64-1 and stuck there.
  bool saturated() const { return saturated_; }

  Function& function() { return function_; }

 private:
  uint32_t find_or_add_body(const Body& body, uint32_t parent);
  void add_counts(const std::vector<Count>& counts, const uint32_t* body_indexes, uint64_t weight,
                  std::vector<Count>& sums, HashIndex& index);

  Function function_;
  HashIndex body_index_;
  HashIndex count_index_;
  HashIndex vtable_index_;
  bool saturated_ = false;
};

/// Returns a hash that is consistent with FunctionSum::has_identity_of.
uint64_t identity_hash(const Function& function);

/// Returns `function` with its repeated inlinees, lines and call targets added up.
Function without_repeats(const Function& function);

}  // namespace profpipe::sample
