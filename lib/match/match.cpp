#include "match/match.h"

#include <algorithm>
#include <iomanip>

#include "match/rename/pairing.h"
#include "match/report.h"
#include "match/sample/description.h"
#include "match/sample/rewriter.h"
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
  warn(concat(source, " has no ", (profile.flags & sample::kProbes) != 0 ? "probes" : "locations",
              ", so functions are renamed but no samples move within them"));
}

}  // namespace

void run(const Options& options, stream::Writer& writer,
         const std::function<void(const std::string&)>& say, const Warn& warn) {
  names::Pool pool;
  names::Interner interner(pool);
  sample::Accumulator samples;
  std::vector<std::string> other_records;
  std::vector<std::string> input_names;
  for (const std::string& path : options.inputs) {
    io::Input input(path);
    sample::Accumulator::Feed feed(samples, input_names.size());
    sample::RecordReader reader(interner, feed);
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

  const names::Order order(pool);
  const OldProgram old = describe_program(stale, old_build, pool, order);
  MatchState state{pool, order, has_probes, old, old_build, build};
  pair_functions(state, overrides, warn);

  // Rewrite the profile. Each body is aligned when it is first needed.
  SampleRewriter rewriter(state, stale.flags, options.infers);
  sample::Accumulator repaired;
  for (sample::Function& function : stale.functions) {
    for (const sample::Function& piece : rewriter.rewrite(std::exchange(function, {})))
      repaired.add(piece);
  }
  for (const Name symbol : stale.symbols) repaired.add_symbol(state.pairs.renamed(symbol));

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
    if (stale.functions.empty()) throw CheckFailed("the input has no samples");
    throw CheckFailed("only ", std::setprecision(4), percent,
                      "% of the samples fit, which is below ", *options.fail_below, "%");
  }

  sample::Profile profile = repaired.finish(pool, input_names, warn);
  sample::write_records(profile, pool, writer);
  for (const std::string& record : other_records) writer.line(record);
}

}  // namespace profpipe::match
