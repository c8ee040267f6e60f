#include "survey/compare.h"

#include "cli/command.h"
#include "source/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"compare",
       "[options] OLD NEW",
       "Say what differs between two streams. For remarks, those that appeared or vanished;\n"
       "for samples and counters, their overlap and the functions that gained and lost most.",
       {"compare --format text <(ingest old.afdo) <(ingest new.afdo)",
        "compare <(ingest old/) <(ingest new/) | render -s src -o changes",
        "compare --fail-on-regression base.jsonl.zst <(ingest build/) >changes.jsonl"}});
  survey::CompareOptions options;
  command.output(options.output);
  command.choice("format", "Records (default), or text for a person.", options.writes_text,
                 {{"jsonl", false}, {"text", true}});
  command.option("top", "N", "Give the N functions that gained most, and that lost (default: 10).",
                 [&](const std::string& text) { options.top = cli::whole_number(text, 0); });
  command.flag("fail-on-regression", "Exit with 3 if there are new missed optimizations.",
               options.fails_on_regression);
  command.option("diff", "FILE", "A unified diff from the old sources to the new ones.",
                 options.diffs);
  source::add_prefix_map_option(command, "Take the paths below OLD for those below NEW.",
                                options.prefix_map);
  command.flag("bookkeeping",
               "Include remarks such as instruction counts in text and in the check.",
               options.includes_bookkeeping);
  command.threads(options.threads);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (files.size() != 2) throw UsageError("expected two streams, OLD and NEW");
    options.before = files[0];
    options.after = files[1];
    survey::compare(options, command.warn());
  });
}
