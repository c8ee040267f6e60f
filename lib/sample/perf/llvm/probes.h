// Decodes the pseudo probes of chosen functions.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "sample/perf/binary.h"
#include "sample/perf/llvm/elf_file.h"

namespace profpipe::sample::perf {

bool has_probes(const ElfFile& file);

/// Returns the probes of `functions`, sorted by address. Their scopes are added to `scopes`.
std::vector<Probe> read_probes(const ElfFile& file,
                               std::span<const BinaryFunction* const> functions,
                               std::deque<Scope>& scopes);

}  // namespace profpipe::sample::perf
