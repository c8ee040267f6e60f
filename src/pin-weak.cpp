#include "audit/llvm/pin_weak.h"
#include "cli/command.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"pin-weak",
       "[options] [FILE]",
       "Keep weak and inline functions from being inlined. Then only the copy that the linker\n"
       "picks runs. It reads IR or bitcode, and belongs after the instrumentation.",
       {"pin-weak a.instrumented.bc -o a.pinned.bc",
        "pin-weak --only variants.jsonl a.instrumented.ll | opt -passes=ctx-instr-lower"}});
  audit::PinOptions options;
  command.output(options.output);
  command.choice("format", "What to write (default: by the output's name, or as the input is).",
                 options.writes_text, {{"ir", true}, {"bitcode", false}});
  command.option("only", "FILE", "Pin just the functions that differ, by weak-audit's records.",
                 options.only);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (files.size() > 1) throw UsageError("expected one module, found ", files.size());
    options.input = cli::or_standard_input(files).front();
    audit::pin_weak(options, command.warn());
  });
}
