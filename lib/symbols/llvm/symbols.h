// Lists the functions of a build: the work of `symbols`.
#pragma once

#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"
#include "symbols/replay/replay.h"

namespace profpipe::symbols {

struct Options {
  unsigned threads = 1;
  ReplayOptions replay = {};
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
