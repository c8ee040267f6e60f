// Lists the functions of a build: the work of `symbols`.
#pragma once

#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"
#include "symbols/llvm/instrumentation.h"
#include "symbols/replay/replay.h"

namespace profpipe::symbols {

struct Options {
  unsigned threads = 1;
  ReplayOptions replay = {};

  /// Set this to read_counter_layouts for --instr. It is not called by name, so that only the
  /// filter has to link it.
  decltype(&read_counter_layouts) read_layouts = nullptr;
  char level = 0;  // See read_counter_layouts(). The commands of a database state their own.
};

/// Writes the symbols of IR, bitcode, ELF files, archives of those and compilation databases, with
/// one module in memory for each thread. Without paths it reads standard input. Files in a
/// directory that hold no code are skipped, and a database is replayed only if it is one of
/// `paths`.
///
/// A command that fails is reported and the others still run, but in the end this throws.
void write_symbols(const std::vector<std::string>& paths, const Options& options,
                   stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::symbols
