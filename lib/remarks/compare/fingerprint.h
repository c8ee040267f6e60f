// Identifies a remark across builds. Two remarks have the same fingerprint if they say the same
// thing about the same code.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <utility>

#include "names/rust_paths.h"
#include "remarks/remark.h"

namespace profpipe::remarks {

/// A fingerprint is stored as a 128-bit hash, because its text would consist mostly of long names.
using Fingerprint = std::pair<uint64_t, uint64_t>;

/// The strings of the remarks that this is shown must outlive it.
class Fingerprinter {
 public:
  /// The fingerprint leaves out everything that an unrelated edit changes: lines, columns, hotness,
  /// Rust's hashes, and the numbers that compilers give to clones, lambdas and temporaries. `file`
  /// stands for the remark's own. `with_numbers` includes numbers such as costs.
  Fingerprint operator()(const Remark& remark, std::string_view file, bool with_numbers);

  /// A hash of what stays of a function's name.
  uint64_t function(std::string_view symbol);

 private:
  names::RustPaths rust_path_;
  llvm::DenseMap<std::pair<const char*, size_t>, uint64_t> functions_;
};

}  // namespace profpipe::remarks
