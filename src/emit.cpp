#include "cli/command.h"
#include "kind/command_line.h"
#include "kinds/command_line.h"
#include "merge/merge.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"emit",
                        "--format FORMAT [options] [FILE...]",
                        "Write a stream in one of LLVM's formats, or for pprof or a flame graph.",
                        {"ingest app.afdo | emit --format text",
                         "ingest app.afdo | grep -v _ZN4test | emit --format extbinary -o app.afdo",
                         "ingest runs/ --binary app | emit --format memprof -o app.memprofdata"}});
  merge::Options options;
  options.reading.filter = "emit";
  options.reading.accepts_native = false;

  const auto formats = kinds::add_format_option(command, options.format);
  command.output(options.output);
  command.threads(options.reading.threads);
  kind::add_policy_options(command, options.kinds.policy);
  const kinds::WriteOptions write_options(command, options.kinds, formats);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (options.format == nullptr) throw UsageError("expected --format");
    write_options.refuse_others(*options.format);
    options.reading.inputs.files = files;
    merge::run(options, command.warn());
  });
}
