// A raw profile gives call targets and vtables as addresses, which differ from run to run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "instr/raw/header.h"

namespace profpipe::instr::raw {

/// Gives the GUID of what lay at an address in one run.
class AddressMap {
 public:
  explicit AddressMap(const Sections& run);

  /// Returns 0 for an address at which nothing was instrumented.
  uint64_t guid_at(ValueKind kind, uint64_t address) const;

  size_t bytes() const { return functions_.size() * sizeof functions_.front(); }

 private:
  struct Vtable {
    uint64_t end;
    uint64_t start;
    uint64_t guid;
  };

  std::vector<std::pair<uint64_t, uint64_t>> functions_;  // Addresses and GUIDs, by address.
  std::vector<Vtable> vtables_;                           // By their ends.
};

/// How far all the addresses of `run` lie above those of `model`, another run of the same program.
/// Returns nothing if they did not move as one, as when a library's functions are interposed.
std::optional<uint64_t> load_bias(const Sections& model, const Sections& run);

}  // namespace profpipe::instr::raw
