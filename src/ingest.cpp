#include "kinds/llvm/ingest.h"

#include "cli/command.h"
#include "sample/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"ingest",
       "[options] [FILE|DIRECTORY...]",
       "Turn LLVM's files into a stream of JSON lines. Formats are told by content.",
       {"ingest app.afdo | jq -r 'select(.total > 1e6) | .function'",
        "ingest build/ -o remarks.jsonl.zst", "ingest app.memprofraw --binary app | hint-report"}});
  kinds::IngestOptions options;
  std::string output;

  command.output(output);
  command.flag("keep-going", "Skip remarks that are bad or cut short, with a warning.",
               options.remarks.keeps_going);
  command.option("build-dir", "DIR", "Put DIR before the relative paths in remarks.",
                 options.remarks.build_directory);
  command.option("binary", "FILE", "The program that raw MemProf profiles come from.",
                 options.binary);
  command.alias("profiled-binary");
  command.threads(options.remarks.threads);
  sample::add_read_options(command, options.assumed);

  return command.run(argc, argv, [&](const cli::Files& files) {
    stream::write_stream(output, [&](stream::Writer& writer) {
      kinds::ingest(cli::or_standard_input(files), options, writer, command.warn());
    });
  });
}
