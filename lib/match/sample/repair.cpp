#include "match/sample/repair.h"

#include <algorithm>
#include <utility>

#include "match/sample/description.h"
#include "match/sample/digest.h"
#include "match/sample/loader.h"
#include "match/sample/rewriter.h"

namespace profpipe::match {
namespace {

std::string_view basis_of_fit(const Build& build) {
  if (!build.has_locations()) return ", going by names alone";
  return std::ranges::any_of(build.functions(), &Build::Function::is_optimized)
             ? ", as estimated from optimized code"
             : "";
}

}  // namespace

bool SampleRepair::read(const stream::Record& record) {
  if (const size_t inputs = context_.input_names.size();
      std::exchange(inputs_seen_, inputs) != inputs)
    reader_.emplace(names_, feed_.emplace(samples_, inputs - 1), markers_);
  if (!reader_->read(record)) return false;
  if (const auto digest = record.fields().find(sample::kRepairDigestField))
    given_digest_ = digest->hash();
  return true;
}

sample::Profile SampleRepair::finish(sample::Accumulator& sum) const {
  return sum.finish(context_.pool, context_.input_names, context_.warn);
}

void SampleRepair::finish_reading() { stale_ = finish(samples_); }

void SampleRepair::check_build(const Build& build) const {
  if (build.has_locations() || stale_.functions.empty()) return;
  const std::string source = context_.symbols_name(Side::kNew);
  const auto is_demangled = [&](const Build::Function& function) {
    return context_.pool.text(function.name).ends_with(')');
  };
  if (std::ranges::any_of(build.functions(), is_demangled))
    context_.warn(source +
                  " has demangled names, but profiles use the linker's; run nm without -C");
  context_.warn(
      concat(source, " has no ", has_probes() ? "probes" : "locations",
             ", so functions are renamed but no samples move within them",
             has_probes() ? "; before clang 19, only the linked binary has probes to go by" : ""));
}

void SampleRepair::prepare(const Build& build) {
  check_build(build);
  build_ = &build;
  stale_digest_ = digest_of(stale_, context_.pool);
  // The user's own renames apply to any profile.
  is_repaired_ = given_digest_ && context_.options.renames.empty() &&
                 given_digest_ == digest_of_repair(stale_digest_, build, context_.options);
  if (!fold_parts(stale_, context_.pool)) return;
  sample::Accumulator sum;
  for (const sample::Function& function : stale_.functions) sum.add(function);
  for (const Name symbol : stale_.symbols) sum.add_symbol(symbol);
  stale_ = finish(sum);
}

OldProgram SampleRepair::describe(const Build& old_build, const names::Order& order) const {
  return describe_program(stale_, old_build, context_.pool, order, markers_);
}

Outcome SampleRepair::rewrite(const MatchState& state) {
  SampleRewriter rewriter(state, stale_.flags, context_.options.infers, markers_,
                          total_per_sample(stale_));
  rewriter.rewrite(std::move(stale_.functions), repaired_);
  for (const Name symbol : stale_.symbols) {
    if (!state.pairs.is_paired(symbol)) repaired_.add_symbol(symbol);
    for (const Name successor : state.pairs.successors(symbol)) repaired_.add_symbol(successor);
  }
  return {.fit = rewriter.fit(),
          .basis = basis_of_fit(state.build),
          .note = is_repaired_ ? "the profile was already repaired for this build, and is unchanged"
                               : ""};
}

void SampleRepair::write(stream::Writer& writer) {
  sample::Profile profile = finish(repaired_);
  const uint64_t digest = digest_of(profile, context_.pool);
  std::optional<uint64_t> repair_digest;
  if (is_repaired_ || digest != stale_digest_)
    repair_digest = digest_of_repair(digest, *build_, context_.options);
  sample::write_records(profile, context_.pool, writer, context_.options.threads, markers_,
                        repair_digest);
}

}  // namespace profpipe::match
