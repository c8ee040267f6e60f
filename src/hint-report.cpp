#include "cli/command.h"
#include "memprof/command_line.h"
#include "memprof/hints/report.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"hint-report",
                        "[options] [FILE...]",
                        "Say which allocations MemProf will hint, and with how many bytes.",
                        {"ingest app.memprofraw --binary app | hint-report --cold-threshold 80",
                         "ingest app.memprofdata | hint-report --sweep --max-wrong 2",
                         "ingest app.memprofdata | hint-report --sites build.log --format llvm"}});
  using Format = memprof::ReportFormat;
  memprof::ReportOptions options;
  command.output(options.output);
  command.choice("format", "A report for a person (default), hint records, or clang's lines.",
                 options.format,
                 {{"text", Format::kText}, {"jsonl", Format::kStream}, {"llvm", Format::kLlvm}});
  command.flag("sweep", "Show what each cold threshold gains and costs.", options.sweeps);
  command.option("max-wrong", "PERCENT",
                 "Sweep, and allow this share of the non-cold bytes to be made cold (default: 5).",
                 [&](const std::string& text) {
                   options.max_wrong = cli::percentage(text);
                   options.sweeps = true;
                 });
  const auto grouping = command.group([&] {
    command.choice("group-by", "Form sites of a call with its inlining (default), or of one frame.",
                   options.grouping,
                   {{"inline", memprof::Grouping::kInline}, {"leaf", memprof::Grouping::kLeaf}});
  });
  command.option("sites", "FILE",
                 "Take the sites from the log of a compile with -memprof-print-match-info.",
                 options.site_log);
  command.option("names", "FILE", "Name GUIDs from a list, nm's output or a stream.",
                 options.name_files);
  command.option("top", "N", "Show N sites (default: 20).",
                 [&](const std::string& text) { options.top = cli::whole_number(text, 0); });
  command.threads(options.threads);
  memprof::add_hint_options(command, options.settings);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (options.sweeps && options.format == Format::kLlvm)
      throw UsageError("clang has no lines for a sweep; use --format text or jsonl");
    if (!options.site_log.empty()) command.refuse(grouping, "with --sites");
    options.inputs = cli::or_standard_input(files);
    memprof::report_hints(options, command.warn());
  });
}
