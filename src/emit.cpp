#include "cli/command.h"
#include "merge/merge.h"
#include "sample/options.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"emit",
       "--format FORMAT [options] [FILE...]",
       "Write a stream in one of LLVM's formats.",
       {"ingest app.afdo | emit --format text",
        "ingest app.afdo | grep -v _ZN4test | emit --format extbinary -o app.afdo"}});
  merge::Options options;
  options.filter = "emit";
  options.accepts_native = false;

  command.choice(
      "format", "The format to write.", options.format,
      {{"text", sample::NativeFormat::kText}, {"extbinary", sample::NativeFormat::kExtbinary}});
  command.output(options.output);
  command.threads(options.threads);
  sample::add_write_options(command, options.samples);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (!options.format) throw UsageError("expected --format");
    options.inputs.files = files;
    merge::run(options, command.warn());
  });
}
