#include "stream/intern.h"

#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"intern",
                        "[options] [FILE...]",
                        "Replace a stream's names and paths by numbers, defining each once.\n"
                        "Every filter reads the result; grep and jq need it expanded.",
                        {"ingest app.afdo | intern -o app.jsonl.zst",
                         "intern --expand app.jsonl.zst | grep parse"}});
  std::string output;
  bool expands = false;
  unsigned threads = 1;

  command.output(output);
  command.flag("expand", "Give back the original stream, byte for byte.", expands);
  command.threads(threads);

  return command.run(argc, argv, [&](const cli::Files& files) {
    stream::write_stream(output, [&](stream::Writer& writer) {
      stream::InternCopier copier(writer, expands);
      for (const std::string& path : cli::or_standard_input(files)) {
        io::Input input(path);
        copier.copy(input, threads);
      }
    });
  });
}
