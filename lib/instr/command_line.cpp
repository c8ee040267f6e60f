#include "instr/command_line.h"

#include "instr/llvm/correlation.h"

namespace profpipe::instr {

void add_read_options(cli::Command& command, Options& options) {
  options.correlate = correlate_with_object;
  command.option("debug-info", "FILE",
                 "A program whose debug information names the counters of raw profiles.",
                 options.programs);
  command.option("binary-file", "FILE",
                 "A program whose own sections name the counters of raw profiles.",
                 options.programs);
}

void add_file_options(cli::Command& command, Options& options) {
  const auto into = [](uint64_t& target) {
    return [&target](const std::string& text) { target = cli::whole_number(text, 0); };
  };
  command.flag("keep-vtable-symbols", "Keep the names of vtables (default); =false drops them.",
               options.keeps_vtable_names);
  command.option("temporal-profile-trace-reservoir-size", "N",
                 "Keep at most N temporal traces (default: 100).",
                 into(options.trace_limits.traces));
  command.option("temporal-profile-max-trace-length", "N",
                 "Keep the first N functions of each trace (default: 10000).",
                 into(options.trace_limits.length));
}

void add_indexed_options(cli::Command& command, Options& options) {
  command.choice(
      "indexed-version",
      "Write for LLVM 14, 18, 19 or 22 and later, or for the compiler of the raw inputs.",
      options.indexed_version,
      {{"7", IndexedVersion::k7},
       {"11", IndexedVersion::k11},
       {"12", IndexedVersion::k12},
       {"13", IndexedVersion::k13},
       {"inputs", IndexedVersion::kOfInputs}});
  command.flag("write-prev-version", "The same as --indexed-version=11.", [&options](bool on) {
    if (on) options.indexed_version = IndexedVersion::k11;
  });
}

}  // namespace profpipe::instr
