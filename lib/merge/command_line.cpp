#include "merge/command_line.h"

namespace profpipe::merge {

void add_ignored_options(cli::Command& command) {
  for (const char* name :
       {"color", "debuginfod", "enable-name-compression", "enable-vtable-profile-use",
        "enable-vtable-value-profiling", "memprof-full-schema", "memprof-random-hotness",
        "print-all-options", "print-options", "static-func-full-module-prefix", "stats"}) {
    command.flag(name, "Ignored.", [](bool) {});
  }
  for (const char* name :
       {"correlate", "debug-file-directory", "instr-prof-cold-threshold",
        "max-debug-info-correlation-warnings", "memprof-random-hotness-seed", "memprof-version",
        "profile-summary-cutoff-hot", "profile-summary-hot-count",
        "profile-summary-huge-working-set-size-threshold",
        "profile-summary-large-working-set-size-threshold", "profiled-binary",
        "static-func-strip-dirname-prefix", "suppl-min-size-threshold", "zero-counter-threshold"}) {
    command.option(name, "VALUE", "Ignored.", [](const std::string&) {});
    command.repeatable();
  }
}

}  // namespace profpipe::merge
