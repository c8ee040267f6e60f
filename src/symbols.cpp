#include "symbols/llvm/symbols.h"

#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"symbols",
       "[options] [FILE|DIRECTORY...]",
       "List the functions of a build, with their lines, calls and probes. Reads LLVM IR,\n"
       "bitcode, linked ELF files with DWARF, and archives.",
       {"symbols new.bc > new.symbols", "symbols app | demangle | jq -r .demangled"}});
  std::string output;
  command.output(output);

  return command.run(argc, argv, [&](const cli::Files& files) {
    stream::write_stream(output, [&](stream::Writer& writer) {
      symbols::write_symbols(cli::or_standard_input(files), writer, command.warn());
    });
  });
}
