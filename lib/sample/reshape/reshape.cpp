#include "sample/reshape/reshape.h"

#include <llvm/Support/Regex.h>

#include "names/guid.h"
#include "sample/sum/accumulator.h"

namespace profpipe::sample {
namespace {

using kind::Remapping;

void rewrite(Function& function, const Remapping& remapping, uint32_t mask) {
  const auto change = [&](Name& name, Location& location) {
    if (const auto found = remapping.find(name); found != remapping.end()) name = found->second;
    location.discriminator &= mask;
  };
  for (Frame& frame : function.callers) change(frame.name, frame.site);
  for (Body& body : function.bodies) change(body.name, body.site);
  for (Count& count : function.counts) change(count.name, count.location);
  for (Count& count : function.vtables) change(count.name, count.location);
}

/// Keeps the functions that match `pattern` if `wanted` is true, and the others if it is false.
void select(Profile& profile, const names::Pool& pool, const std::string& pattern, bool wanted) {
  if (pattern.empty()) return;
  const llvm::Regex regex = kind::regex_of(pattern);
  const uint64_t guid = names::guid_of(pattern);
  std::erase_if(profile.functions, [&](const Function& function) {
    const std::string text = label(function, pool);
    const bool is_context = (function.flags & kContexts) != 0;
    const bool matches = regex.match(is_context ? text.substr(1, text.size() - 2) : text) ||
                         (function.callers.empty() && pool.guid(function.root().name) == guid);
    return matches != wanted;
  });
}

}  // namespace

void reshape(Profile& profile, const Reshaping& how, const kind::Context& context) {
  names::Pool& pool = context.pool;
  const std::vector<std::string>& inputs = context.inputs;
  const Warn& warn = context.warn;
  const kind::Selection& selection = context.policy.selection;
  if (profile.functions.empty()) {
    if (how != Reshaping()) warn("there are no samples, and only samples are reshaped");
    return;
  }
  const auto change = [&](const std::function<std::vector<Function>(Profile)>& convert) {
    std::vector<Name> symbols = std::exchange(profile.symbols, {});
    Accumulator sums;
    for (Function& function : convert(std::exchange(profile, {})))
      sums.add(std::exchange(function, {}));
    profile = sums.finish(pool, inputs, warn);
    profile.symbols = std::move(symbols);
  };
  const auto applies = [&](bool is_asked, Flags needed, std::string_view otherwise) {
    if (is_asked && (profile.flags & needed) == 0) warn(std::string(otherwise));
    return is_asked && (profile.flags & needed) != 0;
  };

  const bool masks = applies(how.discriminator_mask != UINT32_MAX, kFlowSensitive,
                             "--fs-discriminator-pass changes only a flow-sensitive profile");
  const Remapping& remapping = selection.remapping(pool);
  if (masks || !remapping.empty()) {
    change([&](Profile old) {
      for (Function& function : old.functions)
        rewrite(function, remapping, masks ? how.discriminator_mask : UINT32_MAX);
      return std::move(old.functions);
    });
  }
  if (applies(how.cold.merges || how.cold.trims, kContexts,
              "the profile has no contexts to merge or trim")) {
    change([&](Profile old) {
      return fold_cold_contexts(std::move(old), how.cold, how.summarizes_by_leaf);
    });
  }
  if (applies(how.layout == Layout::kNested, kContexts, "the profile has no contexts to nest")) {
    settle_conflicts(profile, context.policy.on_conflict, pool, inputs, warn);
    change([&](Profile old) { return nest(std::move(old), how.copies_into_base); });
  } else if (how.layout == Layout::kFlat) {
    const bool had_contexts = (profile.flags & kContexts) != 0;
    change(flatten);
    for (Function& function : profile.functions) {
      if (!had_contexts) function.head = estimate_entries(function).front();
    }
  }
  select(profile, pool, selection.only, true);
  select(profile, pool, selection.except, false);
  if (profile.functions.empty()) warn("no function is left");
}

}  // namespace profpipe::sample
