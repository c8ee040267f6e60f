#include "merge/summary.h"

#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"summary",
       "[options] [FILE...]",
       "Say what is in a stream. Distinct remarks are counted by type, pass, name,\n"
       "function and file.",
       {"ingest build/ | summary",
        "ingest build/ | summary --format jsonl | jq 'select(.by == \"pass\")'"}});
  std::string path;
  bool is_stream = false;
  size_t top = 10;

  command.output(path);
  command.choice("format", "A table for a person (default), or summary records.", is_stream,
                 {{"table", false}, {"jsonl", true}});
  command.option("top", "N", "Show N functions and files (default: 10).",
                 [&](const std::string& text) { top = cli::whole_number(text, 0); });

  return command.run(argc, argv, [&](const cli::Files& files) {
    const auto tallies = [&] { return merge::summarize(cli::or_standard_input(files)); };
    if (is_stream)
      return stream::write_stream(
          path, [&](stream::Writer& writer) { stream::write_tallies(tallies(), top, writer); });
    const std::unique_ptr<io::Output> output = io::open_output(path);
    output->write(stream::format_tallies(tallies(), top, command.warn()));
    output->commit();
  });
}
