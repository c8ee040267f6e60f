#include "bridge/emit.h"

#include "cli/command.h"
#include "sample/options.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"emit",
                        "--format FORMAT [options] [FILE...]",
                        "Write a stream in one of LLVM's formats, or for pprof or a flame graph.",
                        {"ingest app.afdo | emit --format text",
                         "ingest app.afdo | grep -v _ZN4test | emit --format extbinary -o app.afdo",
                         "ingest runs/ --binary app | emit --format memprof -o app.memprofdata"}});
  bridge::EmitOptions options;
  bridge::Emitter emit = nullptr;
  command.choice("format", "The format to write.", emit, bridge::emitters());
  command.output(options.merging.output);
  command.threads(options.merging.threads);
  sample::add_write_options(command, options.merging.samples);
  command.option(
      "memprof-version", "N", "Write version 2, 3 (default) or 4 of a MemProf profile.",
      [&](const std::string& text) { options.memprof.version = cli::whole_number(text, 2, 4); });
  command.flag("memprof-full-schema",
               "Store all MemProf counters, not just the four that hints need.",
               options.memprof.has_full_schema);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (emit == nullptr) throw UsageError("expected --format");
    options.merging.inputs.files = cli::or_standard_input(files);
    emit(options, command.warn());
  });
}
