#include "match/match.h"

#include <algorithm>
#include <deque>
#include <iomanip>
#include <set>

#include "match/instr/repair.h"
#include "match/memprof/repair.h"
#include "match/rename/pairing.h"
#include "match/rename/tuning.h"
#include "match/sample/repair.h"
#include "match/source/changes.h"

namespace profpipe::match {
namespace {

/// Hands each record to the repair of its kind, and keeps the rest in `other_records`. Returns the
/// repairs that were given any, or the first if none was.
std::vector<Repair*> read_profiles(std::vector<Repair*> repairs, RepairContext& context,
                                   std::vector<std::string>& other_records) {
  std::set<const Repair*> used;
  for (const std::string& path : context.options.inputs) {
    io::Input input(path);
    context.input_names.push_back(input.name());
    stream::Reader(input, context.options.threads).for_each([&](const stream::Record& record) {
      const auto taker =
          std::ranges::find_if(repairs, [&](Repair* one) { return one->read(record); });
      if (taker == repairs.end()) {
        other_records.emplace_back(record.text());
      } else {
        used.insert(*taker);
      }
    });
  }
  if (used.empty()) used.insert(repairs.front());
  std::erase_if(repairs, [&](const Repair* repair) { return !used.contains(repair); });
  for (Repair* repair : repairs) repair->finish_reading();
  return repairs;
}

Build read_build(Side side, const std::vector<Repair*>& repairs, const RepairContext& context) {
  return {side == Side::kOld ? context.options.old_symbols : context.options.symbols,
          context.has_probes, context.pool, context.options.threads,
          [&](const stream::Record& record) {
            for (Repair* repair : repairs) repair->read_symbols(side, record);
          }};
}

/// What is known about the two versions apart from the profile.
struct Versions {
  Build build;
  Build old_build;
  Overrides overrides;
  source::Diff diff = {};
};

/// The functions of one kind of profile, paired with those of the new build.
struct Matching {
  Matching(const Repair& repair, const Versions& versions, const RepairContext& context)
      : order(context.pool),
        old(repair.describe(versions.old_build, order)),
        state{context.pool,       order,          context.has_probes,     old,
              versions.old_build, versions.build, context.options.threads} {
    if (repair.is_repaired()) {
      state.is_repaired = true;
      pair_same_names(state);
      return;
    }
    if (!versions.diff.files.empty()) changes.emplace(versions.diff, state, context.warn);
    if (changes && !changes->empty()) {
      state.changes = &*changes;
    } else if (changes) {
      context.warn(io::input_name(context.options.diffs.front()) +
                   " is not used, because it fits no source file that the symbols name");
    }
    pair_functions(state, versions.overrides, context.warn,
                   context.options.min_confidence.value_or(kRenameTuning.confidence.minimum));
  }

  names::Order order;
  OldProgram old;
  MatchState state;
  std::optional<SourceChanges> changes;
};

void write_reports(const std::deque<Matching>& matchings, const std::string& path) {
  io::despite_closed_pipe([&] {
    stream::write_stream(path, [&](stream::Writer& writer) {
      std::set<Name> reported;
      for (const Matching& matching : matchings) write_report(matching.state, reported, writer);
    });
  });
}

void check_fit(const Outcome& outcome, double least) {
  const std::optional<double> percent = percent_fitting(outcome.fit);
  if (percent.value_or(0) >= least) return;
  if (!percent) throw CheckFailed("the input has no ", outcome.unit);
  throw CheckFailed("only ", std::setprecision(4), *percent, "% of the ", outcome.unit,
                    " fit, which is below ", least, "%");
}

}  // namespace

void run(const Options& options, stream::Writer& writer,
         const std::function<void(const std::string&)>& say, const Warn& warn) {
  // Each kind of profile is paired on its own, and would repeat what is wrong with a diff.
  std::set<std::string> warnings;
  const Warn warn_once = [&](const std::string& message) {
    if (warnings.insert(message).second) warn(message);
  };
  names::Pool pool;
  RepairContext context{options, pool, warn_once};
  SampleRepair samples(context);
  const std::unique_ptr<Repair> counters = make_instr_repair(context);
  const std::unique_ptr<Repair> allocations = make_memprof_repair(context);
  std::vector<std::string> other_records;
  const std::vector<Repair*> repairs =
      read_profiles({&samples, counters.get(), allocations.get()}, context, other_records);
  context.has_probes = samples.has_probes();

  Versions versions{read_build(Side::kNew, repairs, context),
                    read_build(Side::kOld, repairs, context), Overrides(options.renames, pool)};
  if (versions.build.functions().empty())
    throw Error(context.symbols_name(Side::kNew), ": expected symbol records or names, found none");
  for (const std::string& path : options.diffs) {
    io::Input input(path);
    versions.diff.read(input);
  }
  for (Repair* repair : repairs) repair->prepare(versions.build);

  std::deque<Matching> matchings;
  std::vector<Outcome> outcomes;
  for (Repair* repair : repairs) {
    const MatchState& state = matchings.emplace_back(*repair, versions, context).state;
    say(summarize(state, outcomes.emplace_back(repair->rewrite(state))));
  }

  // The report is written in any case, but the result only if enough of it fits.
  if (!options.report.empty()) write_reports(matchings, options.report);
  for (const Outcome& outcome : outcomes) check_fit(outcome, options.fail_below.value_or(0));
  for (Repair* repair : repairs) repair->write(writer);
  for (const std::string& record : other_records) writer.line(record);
}

}  // namespace profpipe::match
