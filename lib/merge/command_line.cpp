#include "merge/command_line.h"

namespace profpipe::merge {

OutputFlags::OutputFlags(cli::Command& command) {
  const auto sets = [](std::string_view& target, std::string_view value) {
    return [&target, value](bool on) {
      if (on || target == value) target = on ? value : "";
    };
  };
  command.flag("instr", "Write a native instrumented profile, by default indexed.",
               sets(kind_, "instr"));
  command.flag("sample", "Write a native sample profile, by default extbinary.",
               sets(kind_, "sample"));
  command.flag("extbinary", "Write an extbinary sample profile.", sets(encoding_, "extbinary"));
  command.flag("text", "Write a text profile: of samples, unless --instr is given.",
               sets(encoding_, "text"));
  command.flag("binary", "Write the older binary format of samples.", sets(encoding_, "binary"));
  command.flag("gcc", "Refused, as by llvm-profdata: GCC's format is only read.", [](bool on) {
    if (on) throw UsageError("GCC's format is read, but cannot be written");
  });
}

const kinds::Format* OutputFlags::format() const {
  if (kind_ == "instr") return &kinds::format_named(encoding_ == "text" ? "proftext" : "profdata");
  if (kind_.empty() && encoding_.empty()) return nullptr;
  return &kinds::format_named(encoding_.empty() ? "extbinary" : encoding_);
}

void add_ignored_options(cli::Command& command) {
  for (const char* name :
       {"color", "debuginfod", "enable-name-compression", "enable-vtable-profile-use",
        "enable-vtable-value-profiling", "memprof-random-hotness", "print-all-options",
        "print-options", "static-func-full-module-prefix", "stats"}) {
    command.flag(name, "Ignored.", [](bool) {});
  }
  for (const char* name :
       {"correlate", "debug-file-directory", "instr-prof-cold-threshold",
        "max-debug-info-correlation-warnings", "memprof-random-hotness-seed",
        "profile-summary-cutoff-hot", "profile-summary-hot-count",
        "profile-summary-huge-working-set-size-threshold",
        "profile-summary-large-working-set-size-threshold", "profiled-binary",
        "static-func-strip-dirname-prefix", "suppl-min-size-threshold", "zero-counter-threshold"}) {
    command.option(name, "VALUE", "Ignored.", [](const std::string&) {});
    command.repeatable();
  }
}

}  // namespace profpipe::merge
