#pragma once

#include <cstdint>
#include <string>

namespace profpipe::kind {

/// One of the parts that identities are dealt to. They are told by LLVM's own hashes, so that
/// every machine and release deals alike.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  bool is_all() const { return count == 1; }
  bool has(uint64_t hash) const { return hash % count == index; }
};

/// Parses "I/N", or throws UsageError. Shard N is shard 0, so one may count from 0 or from 1.
Shard parse_shard(const std::string& text);

}  // namespace profpipe::kind
