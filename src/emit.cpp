#include "cli/command.h"
#include "merge/merge.h"
#include "remarks/records.h"
#include "sample/options.h"

using namespace profpipe;

namespace {

enum class Format : uint8_t { kText, kExtbinary, kRemarks };

}  // namespace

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
  std::optional<Format> format;

  command.choice(
      "format", "The format to write: one for sample profiles, or YAML remarks.", format,
      {{"text", Format::kText}, {"extbinary", Format::kExtbinary}, {"remarks", Format::kRemarks}});
  command.output(options.output);
  command.threads(options.threads);
  sample::add_write_options(command, options.samples);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (!format) throw UsageError("expected --format");
    if (format == Format::kRemarks) {
      return remarks::emit_yaml(cli::or_standard_input(files), options.samples.allow_empty,
                                *io::open_output(options.output));
    }
    options.format =
        format == Format::kText ? sample::NativeFormat::kText : sample::NativeFormat::kExtbinary;
    options.inputs.files = files;
    merge::run(options, command.warn());
  });
}
