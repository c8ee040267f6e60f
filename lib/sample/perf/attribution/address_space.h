// The executable mappings of one process.
#pragma once

#include <cstdint>
#include <map>

namespace profpipe::sample::perf {

struct Mapping {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t bias = 0;  // Adding this to an address gives the offset in the file.
  uint32_t file = 0;

  bool contains(uint64_t address) const { return address - start < end - start; }
};

class AddressSpace {
 public:
  /// The new mapping hides whatever it overlaps.
  void map(const Mapping& mapping);

  /// Returns null if nothing is mapped at the address.
  const Mapping* find(uint64_t address) const;

  /// Returns the part of `mapping` that lies in the gap around an unmapped `address`.
  Mapping visible_part(Mapping mapping, uint64_t address) const;

 private:
  void split_at(uint64_t address);

  std::map<uint64_t, Mapping> by_end_;
};

}  // namespace profpipe::sample::perf
