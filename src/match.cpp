#include "match/match.h"

#include "cli/command.h"
#include "support/text.h"

using namespace profpipe;

namespace {

float probability(const std::string& text) {
  const std::optional<float> value = parse_number<float>(text);
  if (!value || !(*value >= 0 && *value <= 1))
    throw UsageError("expected a number from 0 to 1, found ", excerpt(text));
  return *value;
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {"match",
       "--symbols FILE [options] [FILE...]",
       "Rewrite a stale sample, instrumented or MemProf profile to fit a new build. It follows\n"
       "renamed functions, and moves counts to the code that they now belong to.",
       {"symbols new.bc > new.symbols",
        "ingest old.afdo | match --symbols new.symbols | emit --format extbinary -o new.afdo",
        "ingest old.afdo | match --symbols <(symbols app) --diff <(git diff v1 v2) -o new.jsonl",
        "ingest old.profdata | match --old-symbols old.symbols --symbols new.symbols -o new.jsonl",
        "ingest old.afdo | match --symbols <(nm app) --report why.jsonl --fail-below 90 -o new"}});
  match::Options options;
  std::string output;

  command.option("symbols", "FILE",
                 "The new build: symbol records, a list of names, or nm's output.",
                 options.symbols);
  command.option("old-symbols", "FILE", "The same for the build that was profiled.",
                 options.old_symbols);
  command.option("diff", "FILE", "A unified diff from the profiled sources to the new ones.",
                 options.diffs);
  command.option("min-confidence", "P",
                 "Rename a function only if that is this likely to be right. The default is 0.65.",
                 [&](const std::string& text) { options.min_confidence = probability(text); });
  command.option("renames", "FILE",
                 "Force pairs with lines of 'OLD NEW'; forbid them with '!OLD NEW' or '!OLD'.",
                 options.renames);
  command.option("report", "FILE", "Write rename, ambiguous and unmatched records to FILE.",
                 options.report);
  command.option("fail-below", "PERCENT",
                 "Exit with 3 if less of the profile fits after the repair.",
                 [&](const std::string& text) { options.fail_below = cli::percentage(text); });
  command.flag("no-infer", "Give no counts to new code.", [&](bool on) { options.infers = !on; });
  command.threads(options.threads);
  command.output(output);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (options.symbols.empty()) throw UsageError("expected --symbols");
    options.inputs = cli::or_standard_input(files);
    stream::write_stream(output, [&](stream::Writer& writer) {
      match::run(
          options, writer, [&](const std::string& text) { command.say(text); }, command.warn());
    });
  });
}
