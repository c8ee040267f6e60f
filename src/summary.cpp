#include "survey/summary.h"

#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"summary",
       "[options] [FILE...]",
       "Say what is in a stream. Records are counted by kind, and each kind has its own tables:\n"
       "for samples the totals, the hottest functions and the cutoffs.",
       {"ingest app.afdo | summary", "ingest build/ | summary",
        "ingest build/ | summary --format jsonl | jq 'select(.by == \"pass\")'"}});
  std::string path;
  bool is_stream = false;
  size_t top = 10;
  unsigned threads = 1;

  command.output(path);
  command.choice("format", "A table for a person (default), or summary records.", is_stream,
                 {{"table", false}, {"jsonl", true}});
  command.option("top", "N", "Show N functions, files and modules (default: 10).",
                 [&](const std::string& text) { top = cli::whole_number(text, 0); });
  command.threads(threads);

  return command.run(argc, argv, [&](const cli::Files& files) {
    const auto tables = [&] {
      return survey::summarize(cli::or_standard_input(files), threads, command.warn());
    };
    if (is_stream)
      return stream::write_stream(
          path, [&](stream::Writer& writer) { kind::write_tables(tables(), top, writer); });
    io::write_output(path, [&] { return kind::format_tables(tables(), top, command.warn()); });
  });
}
