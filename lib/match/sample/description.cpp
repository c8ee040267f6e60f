#include "match/sample/description.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <span>
#include <utility>

#include "match/sample/locations.h"
#include "match/tuning.h"
#include "sample/reshape/layouts.h"

namespace profpipe::match {
namespace {

void add_inline_tree(const sample::Function& function, sample::EstimateMarkers markers,
                     OldProgram::Builder& builder) {
  const std::vector<uint64_t> entries = entries_of(function);
  builder.mark_out_of_line(function.root().name);
  std::vector<OldProgram::Builder::Copy> copies;
  std::span<const sample::Count> remaining = function.counts;
  for (uint32_t i = 0; i < function.bodies.size(); ++i) {
    const sample::Body& body = function.bodies[i];
    const std::span<const sample::Count> counts = sample::take_body(remaining, i);
    copies.push_back(
        builder.add_copy(body.name, body.checksum, entries[i], sample::sum_of_lines(counts)));
    for (const sample::Count& count : counts) {
      const Location location = base_of(count.location, function.flags);
      if (count.is_line()) {
        builder.add_location(copies[i], location, count.value);
      } else if (!markers.contains(count.name)) {
        builder.add_call(copies[i], location, count.name);
        builder.mark_out_of_line(count.name);
      }
    }
    if (body.parent != sample::kNoBody)
      builder.add_call(copies[body.parent], base_of(body.site, function.flags), body.name);
  }
}

}  // namespace

std::vector<uint64_t> entries_of(const sample::Function& function) {
  std::vector<uint64_t> entries = sample::estimate_entries(function);
  if (function.head > 0) entries.front() = function.head;
  const auto place = [](const sample::Count& count) {
    return std::pair(count.body, count.location);
  };
  // LLVM goes by the first line of an inlinee, which may be in a loop. The count on the line of its
  // call shows that, if the caller has one.
  for (const auto& [body, count] : llvm::drop_begin(llvm::zip(function.bodies, entries))) {
    const auto call =
        std::ranges::equal_range(function.counts, std::pair(body.parent, body.site), {}, place);
    if (!call.empty() && call.front().value > 0 &&
        count / kTuning.alignment.min_repeats > call.front().value)
      count = call.front().value;
  }
  return entries;
}

OldProgram describe_program(const sample::Profile& profile, const Build& old_build,
                            const names::Pool& pool, const names::Order& order,
                            sample::EstimateMarkers markers) {
  std::vector<Name> names = sample::used_names(profile, pool, order);
  std::erase_if(names, [&](Name name) { return markers.contains(name); });
  OldProgram::Builder builder(names, pool);
  for (const sample::Function& function : profile.functions)
    add_inline_tree(function, markers, builder);

  // The frames of a calling context are calls too, but have no checksum to identify their body.
  for (const sample::Function& function : profile.functions) {
    for (size_t i = 0; i < function.callers.size(); ++i) {
      const sample::Frame& frame = function.callers[i];
      builder.add_call(frame.name, base_of(frame.site, profile.flags),
                       callee_of_frame(function, i));
    }
  }
  return std::move(builder).finish(old_build, order);
}

double total_per_sample(const sample::Profile& profile) {
  double totals = 0;
  double samples = 0;
  for (const sample::Function& function : profile.functions) {
    totals += static_cast<double>(function.root().total);
    samples += static_cast<double>(sample::sum_of_lines(function.counts));
  }
  return samples > 0 ? totals / samples : 1;
}

}  // namespace profpipe::match
