#include "match/match.h"

#include <algorithm>
#include <iomanip>

#include "match/rename/pairing.h"
#include "match/report.h"
#include "match/sample/description.h"
#include "match/sample/loader.h"
#include "match/sample/rewriter.h"
#include "match/source/changes.h"
#include "sample/records.h"
#include "sample/sum/accumulator.h"

namespace profpipe::match {
namespace {

void check_build(const Build& build, const sample::Profile& profile, const names::Pool& pool,
                 const Options& options, const Warn& warn) {
  const std::string source = io::input_name(options.symbols.front());
  if (build.functions().empty())
    throw Error(source, ": expected symbol records or names, found none");
  if (build.has_locations() || profile.functions.empty()) return;
  const auto is_demangled = [&](const Build::Function& function) {
    return pool.text(function.name).ends_with(')');
  };
  if (std::ranges::any_of(build.functions(), is_demangled))
    warn(source + " has demangled names, but profiles use the linker's; run nm without -C");
  const bool has_probes = (profile.flags & sample::kProbes) != 0;
  warn(concat(source, " has no ", has_probes ? "probes" : "locations",
              ", so functions are renamed but no samples move within them",
              has_probes ? "; before clang 19, only the linked binary has probes to go by" : ""));
}

/// Adds up the functions of a profile that have the same name.
sample::Profile summed(const sample::Profile& profile, const names::Pool& pool,
                       const std::vector<std::string>& input_names, const Warn& warn) {
  sample::Accumulator sum;
  for (const sample::Function& function : profile.functions) sum.add(function);
  for (const Name symbol : profile.symbols) sum.add_symbol(symbol);
  return sum.finish(pool, input_names, warn);
}

}  // namespace

void run(const Options& options, stream::Writer& writer,
         const std::function<void(const std::string&)>& say, const Warn& warn) {
  names::Pool pool;
  names::Interner interner(pool);
  const Name estimate_marker = pool.intern(sample::kEstimateMarker).name;
  sample::Accumulator samples;
  std::vector<std::string> other_records;
  std::vector<std::string> input_names;
  for (const std::string& path : options.inputs) {
    io::Input input(path);
    sample::Accumulator::Feed feed(samples, input_names.size());
    sample::RecordReader reader(interner, feed, estimate_marker);
    stream::Reader(input).for_each([&](const stream::Record& record) {
      if (!reader.read(record)) other_records.emplace_back(record.text());
    });
    input_names.push_back(input.name());
  }
  sample::Profile stale = samples.finish(pool, input_names, warn);

  // Describe both programs, and pair their functions.
  const bool has_probes = (stale.flags & sample::kProbes) != 0;
  const Build build(options.symbols, has_probes, pool);
  const Build old_build(options.old_symbols, has_probes, pool);
  const Overrides overrides(options.renames, pool);
  check_build(build, stale, pool, options, warn);
  Diff diff;
  for (const std::string& path : options.diffs) {
    io::Input input(path);
    diff.read(input);
  }
  if (fold_parts(stale, pool)) stale = summed(stale, pool, input_names, warn);

  const names::Order order(pool);
  const OldProgram old = describe_program(stale, old_build, pool, order, estimate_marker);
  MatchState state{pool, order, has_probes, old, old_build, build, options.threads};
  std::optional<SourceChanges> changes;
  if (!diff.files.empty()) changes.emplace(diff, state, warn);
  if (changes && !changes->empty()) {
    state.changes = &*changes;
  } else if (changes) {
    warn(io::input_name(options.diffs.front()) +
         " is not used, because it fits no source file that the symbols name");
  }
  pair_functions(state, overrides, warn,
                 options.min_confidence.value_or(kTuning.confidence.minimum));

  // Rewrite the profile.
  SampleRewriter rewriter(state, stale.flags, options.infers, estimate_marker);
  sample::Accumulator repaired;
  const bool is_empty = stale.functions.empty();
  rewriter.rewrite(std::move(stale.functions), repaired);
  for (const Name symbol : stale.symbols) {
    if (!state.pairs.is_paired(symbol)) repaired.add_symbol(symbol);
    for (const Name successor : state.pairs.successors(symbol)) repaired.add_symbol(successor);
  }

  // Report, and write the result only if enough of it fits.
  say(summarize(state, rewriter.fit()));
  if (!options.report.empty()) {
    io::despite_closed_pipe([&] {
      stream::write_stream(options.report,
                           [&](stream::Writer& report) { write_report(state, report); });
    });
  }
  if (const double percent = percent_fitting(rewriter.fit());
      options.fail_below && percent < *options.fail_below) {
    if (is_empty) throw CheckFailed("the input has no samples");
    throw CheckFailed("only ", std::setprecision(4), percent,
                      "% of the samples fit, which is below ", *options.fail_below, "%");
  }

  sample::Profile profile = repaired.finish(pool, input_names, warn);
  sample::write_records(profile, pool, writer, estimate_marker);
  for (const std::string& record : other_records) writer.line(record);
}

}  // namespace profpipe::match
