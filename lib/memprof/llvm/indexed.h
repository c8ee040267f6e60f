// Reads the MemProf section of an indexed profile one function at a time.
//
// The section shares frames and stacks among its contexts. LLVM's own way to list it expands all of
// them at once, which takes ten times the size of the file.
#pragma once

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/MemProfYAML.h>

#include <string>
#include <string_view>
#include <vector>

namespace profpipe::memprof {

/// LLVM follows the file's offsets without checking them, so all of this must run in guarded().
class IndexedSection {
 public:
  /// The arguments must outlive this.
  IndexedSection(std::string_view file, const std::string& name);

  size_t size() const { return functions_.size(); }

  /// The record lasts until the next call.
  const llvm::memprof::GUIDMemProfRecordPair& read(size_t index);

  bool has_data_accesses() const;

 private:
  const std::string& name_;
  llvm::IndexedMemProfReader reader_;
  std::vector<uint64_t> functions_;
  llvm::memprof::GUIDMemProfRecordPair record_;
};

}  // namespace profpipe::memprof
