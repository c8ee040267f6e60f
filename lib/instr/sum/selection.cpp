#include "instr/sum/selection.h"

#include <llvm/Support/Regex.h>

#include "instr/sum/accumulator.h"

namespace profpipe::instr {
namespace {

/// Several functions may get one name, so the profile is summed again.
void rename(Profile& profile, const kind::Remapping& remapping, const Options& options,
            const kind::Context& context) {
  const names::Pool& pool = context.pool;
  const auto renamed = [&](Name name) {
    const auto found = remapping.find(name);
    return found == remapping.end() ? name : found->second;
  };
  const auto rename_guid = [&](uint64_t& guid) {
    if (const Name name = pool.find(guid); name != Name::kNone) guid = pool.guid(renamed(name));
  };

  Accumulator sum(options.trace_limits);
  for (Record& record : profile.records) {
    record.name = renamed(record.name);
    for (ValueCount& value : record.values) {
      if (value.kind != kMemOpSize) rename_guid(value.value);
    }
    sum.add(std::exchange(record, {}), 1);
  }
  Metadata& metadata = profile.metadata;
  for (Trace& trace : metadata.traces) std::ranges::for_each(trace.functions, rename_guid);
  for (const Name name : std::exchange(metadata.vtables, {}))
    metadata.vtables.insert(renamed(name));
  sum.add(metadata, 1);
  profile = sum.finish(pool, context.warn);
}

void select(Profile& profile, const names::Pool& pool, const std::string& pattern, bool wanted) {
  if (pattern.empty()) return;
  const llvm::Regex regex = kind::regex_of(pattern);
  std::erase_if(profile.records, [&](const Record& record) {
    return regex.match(pool.text(record.name)) != wanted;
  });
}

}  // namespace

void apply_selection(Profile& profile, const Options& options, const kind::Context& context) {
  if (profile.records.empty()) return;
  const kind::Selection& selection = context.policy.selection;
  if (const kind::Remapping& remapping = selection.remapping(context.pool); !remapping.empty())
    rename(profile, remapping, options, context);
  select(profile, context.pool, selection.only, true);
  select(profile, context.pool, selection.except, false);
  if (profile.records.empty()) context.warn("no function is left");
}

}  // namespace profpipe::instr
