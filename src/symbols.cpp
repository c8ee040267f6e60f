#include "symbols/llvm/symbols.h"

#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"symbols",
       "[options] [FILE|DIRECTORY...]",
       "List the functions of a build, with their lines, calls and probes. Reads LLVM IR,\n"
       "bitcode, ELF files with DWARF, and archives. Given a compilation database, it runs\n"
       "each command again for its bitcode, and leaves the build untouched.",
       {"symbols app | demangle | jq -r .demangled", "symbols new.bc > new.symbols",
        "symbols build/compile_commands.json --cache ~/.cache/symbols -o new.symbols"}});
  std::string output;
  symbols::Options options;
  command.output(output);
  command.threads(options.threads);
  command.option("cache", "DIRECTORY",
                 "Keep a database's bitcode here, and compile only what has changed.",
                 options.replay.cache);
  command.option("compiler", "PROGRAM", "Run this clang in place of a database's compilers.",
                 options.replay.compiler);
  command.flag("instr", "Add the hashes and counter layouts of instrumented PGO.", [&](bool on) {
    options.read_layouts = on ? symbols::read_counter_layouts : nullptr;
    options.replay.keeps_counters = on;
  });
  command.choice(
      "opt-level", "For --instr, the -O level of bitcode (default: 2, or as it implies).",
      options.level, {{"0", '0'}, {"1", '1'}, {"2", '2'}, {"3", '3'}, {"s", 's'}, {"z", 'z'}});

  return command.run(argc, argv, [&](const cli::Files& files) {
    stream::write_stream(output, [&](stream::Writer& writer) {
      symbols::write_symbols(files, options, writer, command.warn());
    });
  });
}
