#include "kinds/llvm/emit.h"

#include "cli/command.h"
#include "sample/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"emit",
                        "--format FORMAT [options] [FILE...]",
                        "Write a stream in one of LLVM's formats, or for pprof or a flame graph.",
                        {"ingest app.afdo | emit --format text",
                         "ingest app.afdo | grep -v _ZN4test | emit --format extbinary -o app.afdo",
                         "ingest runs/ --binary app | emit --format memprof -o app.memprofdata"}});
  kinds::EmitOptions options;
  sample::WriteOptions& samples = options.merging.samples;
  std::optional<kinds::Emitter> format;
  const auto formats = kinds::emitters();
  command.choice("format", "The format to write.", format, {formats.begin(), formats.end()});
  command.output(options.merging.output);
  command.threads(options.merging.threads);
  sample::add_merging_options(command, samples);
  const auto file = command.group([&] { sample::add_file_options(command, samples); });
  const auto reshaping =
      command.group([&] { sample::add_reshaping_options(command, samples.reshaping); });
  const auto memprof = command.group([&] {
    command.option(
        "memprof-version", "N", "Write version 2, 3 (default) or 4 of a MemProf profile.",
        [&](const std::string& text) { options.memprof.version = cli::whole_number(text, 2, 4); });
    command.flag("memprof-full-schema",
                 "Store all MemProf counters, not just the four that hints need.",
                 options.memprof.has_full_schema);
  });

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (!format) throw UsageError("expected --format");
    if (!format->takes_file_options) command.refuse(file, "to this format");
    if (!format->takes_reshaping) command.refuse(reshaping, "to this format");
    if (!format->takes_memprof_options) command.refuse(memprof, "to this format");
    options.merging.inputs.files = cli::or_standard_input(files);
    format->emit(options, command.warn());
  });
}
