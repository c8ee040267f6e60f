#include "ingest/ingest.h"

#include "cli/command.h"
#include "ingest/selection.h"
#include "kinds/command_line.h"
#include "sample/perf/llvm/elf_binary.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"ingest",
       "[options] [FILE|DIRECTORY...]",
       "Turn LLVM's files and perf recordings into JSON lines. Formats are told by content.",
       {"ingest perf.data --binary app | emit --format extbinary -o app.afdo",
        "ingest app.afdo | jq -r 'select(.total > 1e6) | .function'",
        "ingest runs/*.profraw | demangle | summary", "ingest build/ -o remarks.jsonl.zst",
        "ingest app.memprofraw --binary app | hint-report"}});
  kinds::Options options;
  options.perf.open_binaries = sample::perf::open_binaries;
  cli::Files binaries;
  std::string output;
  unsigned threads = 1;
  bool lists_recordings = false;

  command.output(output);
  command.threads(threads);
  command.option("binary", "FILE", "A program or shared library that was profiled or recorded.",
                 binaries);
  command.alias("profiled-binary");
  command.flag("list-recordings", "Only say which of the files are perf recordings.",
               lists_recordings);
  kinds::add_read_options(command, options);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (lists_recordings)
      return io::write_output(output, [&] { return ingest::list_recordings(files); });
    stream::write_stream(output, [&](stream::Writer& writer) {
      ingest::run(cli::or_standard_input(files), binaries, options, threads, writer,
                  command.warn());
    });
  });
}
