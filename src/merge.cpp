#include "merge/merge.h"

#include "cli/command.h"
#include "instr/command_line.h"
#include "kind/command_line.h"
#include "kinds/command_line.h"
#include "merge/command_line.h"
#include "sample/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"merge",
       "[options] [FILE|DIRECTORY...]",
       "Sum streams, and sample and instrumented profiles, into one stream. With --instr or\n"
       "--sample, write a native profile, as llvm-profdata merge does.",
       {"merge --instr runs/ -o app.profdata", "merge --sample fleet/ -o app.afdo",
        "merge --sample --weighted-input=3,today.afdo app.afdo -o app.afdo",
        "merge fleet/ | jq -c 'select(.total > 1000)' | emit --format text"}});
  merge::Options options;
  merge::Reading& reading = options.reading;
  bool lists_inputs = false;

  command.output(options.output);
  const merge::OutputFlags output_flags(command);
  command.option("weighted-input", "WEIGHT,FILE",
                 "Count FILE, or each file in that directory, WEIGHT times.",
                 [&](const std::string& text) {
                   reading.inputs.weighted.push_back(merge::parse_weighted(text));
                 });
  command.repeatable();
  command.option("input-files,f", "LIST", "Also read the inputs in LIST, one [WEIGHT,]FILE a line.",
                 reading.inputs.lists);
  command.flag("dump-input-file-list", "Only print each input as WEIGHT,FILE.", lists_inputs);
  command.choice("failure-mode",
                 "Fail if any input is bad (default), only if all are, or just warn.",
                 reading.failure_mode,
                 {{"any", merge::FailureMode::kAny},
                  {"all", merge::FailureMode::kAll},
                  {"warn", merge::FailureMode::kWarn}});
  command.option("shard", "I/N", "Keep only the records whose identity falls to part I of N.",
                 [&](const std::string& text) { reading.shard = kind::parse_shard(text); });
  command.threads(reading.threads);
  sample::add_read_options(command, options.kinds.sample);
  instr::add_read_options(command, options.kinds.instr);
  kind::add_policy_options(command, options.kinds.policy);
  const kinds::WriteOptions write_options(
      command, options.kinds,
      {&kinds::format_named("extbinary"), &kinds::format_named("profdata")});
  merge::add_ignored_options(command);

  return command.run(argc, argv, [&](const cli::Files& files) {
    reading.inputs.files = files;
    if (lists_inputs) return merge::list_inputs(reading.inputs, command.warn());
    options.format = output_flags.format();
    if (!reading.shard.is_all() && !options.kinds.policy.selection.remapping_path.empty())
      throw UsageError("--shard sees only a part, and remapping needs the whole");
    const bool writes_stream = options.format == nullptr;
    options.kinds.sample.inherits_partial = writes_stream;
    sample::check_merge_options(options.kinds.sample, !reading.shard.is_all(), writes_stream);
    merge::run(options, command.warn());
  });
}
