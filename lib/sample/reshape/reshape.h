// The options of llvm-profdata that change a summed profile, applied in its order.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sample/reshape/layouts.h"
#include "sample/sum/conflicts.h"

namespace profpipe::sample {

enum class Layout : uint8_t { kAsItIs, kNested, kFlat };

struct Reshaping {
  std::string remapping_path;
  uint32_t discriminator_mask = UINT32_MAX;  // Applies only to a flow-sensitive profile.
  bool summarizes_by_leaf = true;            // This also applies to the summary that is written.
  ColdContexts cold;
  Layout layout = Layout::kAsItIs;
  bool copies_into_base = false;  // Applies only to the nested layout.
  std::string only;  // `only` and `except` are regular expressions that select functions.
  std::string except;

  bool operator==(const Reshaping&) const = default;
};

/// Throws UsageError if `pattern` is not a valid regular expression.
void check_pattern(const std::string& pattern);

/// `rule` settles conflicts before a change of layout. `inputs` names the inputs, for messages.
void reshape(Profile& profile, names::Pool& pool, const Reshaping& how, OnConflict rule,
             const std::vector<std::string>& inputs, const Warn& warn);

}  // namespace profpipe::sample
