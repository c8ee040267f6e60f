#include "merge/merge.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "cli/progress.h"
#include "merge/totals.h"
#include "sample/records.h"
#include "support/parallel.h"

namespace profpipe::merge {
namespace {

class Merger {
 public:
  Merger(const Options& options, const Warn& warn) : options_(options), warn_(warn) {}

  void read(const std::vector<WeightedInput>& inputs) {
    for (const WeightedInput& input : inputs) input_names_.push_back(io::input_name(input.path));
    std::vector<names::Interner> interners(options_.threads, names::Interner(pool_));
    cli::Progress progress(options_.filter, inputs.size(), "input");
    for_each_index(inputs.size(), options_.threads, [&](size_t index, unsigned worker) {
      if (options_.failure_mode == FailureMode::kAny) {
        add(inputs[index], index, interners[worker], totals_);
      } else {
        add_or_skip(inputs[index], index, interners[worker]);
      }
      progress.step();
    });

    for (const auto& [index, warning] : warnings_) warn_(warning);
    if (skipped_ == 0) return;
    const bool may_be_empty =
        options_.failure_mode == FailureMode::kWarn && options_.samples.allow_empty;
    if (skipped_ == inputs.size() && !may_be_empty) {
      throw Error("no input could be read");
    }
    warn_(concat("skipped ", skipped_.load(), " of ", counted(inputs.size(), "input")));
  }

  void write_native(sample::NativeFormat format, io::Output& output) {
    sample::write_native(take_samples(), pool_, input_names_, format, options_.samples, output,
                         warn_);
  }

  void write_stream(stream::Writer& writer) {
    sample::Profile profile = take_samples();
    if (options_.samples.on_conflict == sample::OnConflict::kFail) {
      sample::settle_conflicts(profile, sample::OnConflict::kFail, pool_, input_names_, warn_);
    }
    report_conflicts(totals_.ctxprof().layouts.conflicts(), options_.samples.on_conflict,
                     totals_.ctxprof().labels, input_names_, warn_);
    sample::write_records(profile, pool_, writer);
    totals_.write_others(pool_, writer, warn_);
  }

 private:
  /// Warnings wait, so that they come in the order of the inputs.
  Warn warn_later(size_t index) {
    return [this, index](const std::string& warning) {
      const std::scoped_lock lock(warnings_mutex_);
      warnings_.emplace(index, warning);
    };
  }

  void add(const WeightedInput& source, size_t index, names::Interner& names, Totals& totals) {
    io::Input input(source.path);
    totals.add(input,
               {.index = index,
                .weight = source.weight,
                .assumed = options_.assumed,
                .accepts_native = options_.accepts_native,
                .keeps_other_kinds = !options_.format,
                .shard = options_.shard},
               names, warn_later(index));
  }

  /// Sums the input apart first, so that nothing of a bad one is counted.
  void add_or_skip(const WeightedInput& source, size_t index, names::Interner& names) {
    Totals own;
    try {
      add(source, index, names, own);
    } catch (const Error& error) {
      warn_later(index)(error.what());
      ++skipped_;
      return;
    }
    totals_.absorb(own);
  }

  sample::Profile take_samples() {
    sample::Profile profile =
        totals_.samples().finish(pool_, input_names_, warn_, options_.threads);
    if (!options_.inherits_partial) profile.change_flags(0, sample::kPartial);
    if (options_.format && totals_.samples().is_unused() && !options_.samples.allow_empty)
      throw Error("the input has no samples; --allow-empty writes an empty profile");
    sample::amend(profile, pool_, options_.samples, input_names_, warn_);
    return profile;
  }

  const Options& options_;
  const Warn& warn_;
  std::vector<std::string> input_names_;
  names::Pool pool_;
  Totals totals_;
  std::atomic<size_t> skipped_ = 0;
  std::mutex warnings_mutex_;
  std::multimap<size_t, std::string> warnings_;
};

}  // namespace

void run(const Options& options, const Warn& warn) {
  const sample::Reshaping& how = options.samples.reshaping;
  if (!options.shard.is_all() && (how.layout != sample::Layout::kAsItIs || how.merges_cold ||
                                  how.trims_cold || !how.remapping_path.empty())) {
    throw UsageError(
        "--shard sees only a part, and layouts, cold contexts and remapping need the whole");
  }
  Merger merger(options, warn);
  if (options.format) {
    const std::unique_ptr<io::Output> output = io::open_output(options.output);
    merger.read(expand(options.inputs));
    merger.write_native(*options.format, *output);
    return;
  }
  const sample::WriteOptions& samples = options.samples;
  if (samples.md5 || samples.compress || samples.split_layout || samples.size_limit != 0) {
    throw UsageError(
        "--use-md5, --compress-all-sections, --split-layout and --output-size-limit are for a "
        "native profile; add --sample");
  }
  stream::write_stream(options.output, [&](stream::Writer& writer) {
    merger.read(expand(options.inputs));
    merger.write_stream(writer);
  });
}

}  // namespace profpipe::merge
