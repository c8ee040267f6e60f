// The options of llvm-profdata that change a summed profile, applied in its order.
#pragma once

#include <cstdint>

#include "kind/sum.h"
#include "sample/reshape/layouts.h"
#include "sample/sum/conflicts.h"

namespace profpipe::sample {

enum class Layout : uint8_t { kAsItIs, kNested, kFlat };

struct Reshaping {
  uint32_t discriminator_mask = UINT32_MAX;  // Applies only to a flow-sensitive profile.
  bool summarizes_by_leaf = true;            // This also applies to the summary that is written.
  ColdContexts cold;
  Layout layout = Layout::kAsItIs;
  bool copies_into_base = false;  // Applies only to the nested layout.

  bool operator==(const Reshaping&) const = default;
};

/// Also applies the selection of the context's policy.
void reshape(Profile& profile, const Reshaping& how, const kind::Context& context);

}  // namespace profpipe::sample
