#include "remarks/compare.h"

#include "cli/command.h"
#include "remarks/records.h"
#include "remarks/set.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"compare",
       "[options] OLD NEW",
       "Give the remarks that appeared or vanished between two streams. Lines that merely\n"
       "moved are no difference.",
       {"compare <(ingest old/) <(ingest new/) | render -s src -o changes",
        "compare --fail-on-regression base.jsonl.zst <(ingest build/) >changes.jsonl"}});
  std::string output;
  bool fails_on_regression = false;

  command.output(output);
  command.flag("fail-on-regression", "Exit with 3 if there are new missed optimizations.",
               fails_on_regression);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (files.size() != 2) throw UsageError("expected two streams, OLD and NEW");
    cli::check_standard_input({files});
    size_t regressions = 0;
    stream::write_stream(output, [&](stream::Writer& writer) {
      const remarks::Set before({files[0]});
      const remarks::Set after({files[1]});
      const remarks::Differences differences = remarks::compare(before.sorted(), after.sorted());
      for (const remarks::Remark& remark : differences.remarks)
        remarks::write_record(remark, writer);
      regressions = differences.regressions;
    });
    if (fails_on_regression && regressions > 0)
      throw CheckFailed(counted(regressions, "new missed optimization"));
  });
}
