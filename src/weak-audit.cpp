#include "audit/audit.h"
#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"weak-audit",
       "[options] [FILE...]",
       "Find weak and inline functions whose bodies differ between modules. Given a profile's\n"
       "records too, tie each of its conflicts to a function and its modules.",
       {"symbols ir/ | weak-audit --check", "weak-audit <(symbols ir/) <(ingest app.ctxprof)",
        "symbols ir/ | weak-audit --format jsonl -o variants.jsonl"}});
  audit::Options options;
  command.output(options.output);
  command.choice("format", "A report for a person (default), or weak-variants records.",
                 options.writes_stream, {{"text", false}, {"jsonl", true}});
  command.flag("check", "Exit with status 3 if there is a finding.", options.checks);

  return command.run(argc, argv, [&](const cli::Files& files) {
    options.inputs = cli::or_standard_input(files);
    audit::run(options, command.warn());
  });
}
