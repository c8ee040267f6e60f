#include "ingest/ingest.h"

#include "cli/command.h"
#include "kinds/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"ingest",
       "[options] [FILE|DIRECTORY...]",
       "Turn LLVM's files into a stream of JSON lines. Formats are told by content.",
       {"ingest app.afdo | jq -r 'select(.total > 1e6) | .function'",
        "ingest runs/*.profraw | demangle | summary", "ingest build/ -o remarks.jsonl.zst",
        "ingest app.memprofraw --binary app | hint-report"}});
  kinds::Options options;
  cli::Files binaries;
  std::string output;
  unsigned threads = 1;

  command.output(output);
  command.threads(threads);
  command.option("binary", "FILE", "A program or shared library that raw profiles come from.",
                 binaries);
  command.alias("profiled-binary");
  kinds::add_read_options(command, options);

  return command.run(argc, argv, [&](const cli::Files& files) {
    stream::write_stream(output, [&](stream::Writer& writer) {
      ingest::run(cli::or_standard_input(files), binaries, options, threads, writer,
                  command.warn());
    });
  });
}
