// A raw profile gives call targets and vtables as addresses, which differ from run to run.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "instr/raw/header.h"

namespace profpipe::instr::raw {

/// The functions and vtables of a program's first run, sorted by address.
///
/// Sorting them again for each run would cost more than all the other work on it. But nearly all
/// addresses move with the program's load address. The exceptions are the few functions that a
/// shared library interposes, and only those are sorted for each run.
class AddressMap {
 public:
  explicit AddressMap(const Sections& first_run);

  /// Replaces the addresses among a run's values by GUIDs, or by 0 where nothing was instrumented.
  void resolve(const Sections& run, std::span<ValueCount> values) const;

  size_t bytes() const;

 private:
  /// The address of a function, or the address range of a vtable.
  struct Extent {
    uint64_t last;
    uint32_t size;
    uint32_t record;
  };

  struct Table {
    std::vector<uint64_t> addresses;  // By record. A function whose address is not taken has 0.
    std::vector<Extent> extents;      // By address.
  };

  class Records;

  static void resolve(const Table& table, const Records& records, uint64_t bias,
                      std::span<ValueCount> values);

  uint64_t names_address_;
  Table functions_;
  Table vtables_;
};

}  // namespace profpipe::instr::raw
