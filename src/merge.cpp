#include "merge/merge.h"

#include "cli/command.h"
#include "sample/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"merge",
       "[options] [FILE|DIRECTORY...]",
       "Sum streams and LLVM sample profiles into one stream. With --sample, --text or\n"
       "--extbinary, write a native profile, as llvm-profdata merge --sample does.",
       {"merge --sample fleet/ -o app.afdo",
        "merge --sample --weighted-input=3,today.afdo app.afdo -o app.afdo",
        "merge fleet/ | jq -c 'select(.total > 1000)' | emit --format text"}});
  merge::Options options;
  const auto writes = [&](sample::NativeFormat format) {
    return [&options, format](bool on) {
      if (on) options.format = format;
    };
  };
  bool is_native = false;

  command.output(options.output);
  command.flag("sample", "Write a native sample profile, by default extbinary.", is_native);
  command.flag("extbinary", "Write an extbinary sample profile.",
               writes(sample::NativeFormat::kExtbinary));
  command.flag("text", "Write a text sample profile.", writes(sample::NativeFormat::kText));
  command.flag("binary", "Write the older binary format.", writes(sample::NativeFormat::kBinary));
  command.option("weighted-input", "WEIGHT,FILE",
                 "Count FILE, or each file in that directory, WEIGHT times.",
                 [&](const std::string& text) {
                   options.inputs.weighted.push_back(merge::parse_weighted(text));
                 });
  command.option("input-files,f", "LIST", "Also read the inputs in LIST, one [WEIGHT,]FILE a line.",
                 options.inputs.lists);
  command.choice("failure-mode",
                 "Fail if any input is bad (default), only if all are, or just warn.",
                 options.failure_mode,
                 {{"any", merge::FailureMode::kAny},
                  {"all", merge::FailureMode::kAll},
                  {"warn", merge::FailureMode::kWarn}});
  command.option("shard", "I/N", "Keep only the records whose identity falls to part I of N.",
                 [&](const std::string& text) { options.shard = kind::parse_shard(text); });
  command.threads(options.threads);
  sample::add_read_options(command, options.assumed);
  sample::add_merging_options(command, options.samples);
  sample::add_file_options(command, options.samples);
  sample::add_reshaping_options(command, options.samples.reshaping);

  return command.run(argc, argv, [&](const cli::Files& files) {
    options.inputs.files = files;
    if (is_native && !options.format) options.format = sample::NativeFormat::kExtbinary;
    options.inherits_partial = !options.format;  // As in llvm-profdata.
    merge::run(options, command.warn());
  });
}
