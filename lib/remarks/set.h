#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "names/string_table.h"
#include "remarks/remark.h"
#include "stream/reader.h"

namespace profpipe::remarks {

/// A set of distinct remarks. Its memory use is proportional to their number, not to the input
/// size.
///
/// Two remarks are equal if they differ only in hotness, reasons and demangled names, after paths
/// are lexically normalized. The greatest hotness is kept: every module that includes a header
/// repeats its remarks with the same counts, so a sum would rank by how often the header is
/// included.
class Set {
 public:
  Set() = default;

  /// Reads the remarks of the streams at `paths`. Other records go to `visit_other`, if it is
  /// given.
  explicit Set(const std::vector<std::string>& paths,
               const std::function<void(const stream::Record&)>& visit_other = {});

  void add(const Remark& remark);

  bool empty() const { return entries_.empty(); }

  /// Visits the remarks sorted by file, line, column, function and then the remaining fields. The
  /// visitor may modify the remark, whose strings are valid as long as the set.
  void for_each(const std::function<void(Remark&)>& visit) const;

  /// Returns the indexes of the remarks, for expand(), in the order of for_each().
  std::vector<uint32_t> order() const;
  void expand(uint32_t number, Remark& remark) const;

 private:
  /// A remark's fields encoded as integers, with the most significant for sorting first.
  using Key = llvm::ArrayRef<uint32_t>;

  struct Entry {
    Key key;
    std::optional<uint64_t> hotness = {};
  };

  uint32_t add_symbol(std::string_view name, std::string_view demangled);
  uint32_t add_path(std::string_view path);
  void add_location(const std::optional<SourceLocation>& location);
  bool comes_before(Key a, Key b) const;

  names::StringTable strings_;
  llvm::DenseMap<uint32_t, uint32_t> normal_paths_;
  llvm::DenseMap<uint32_t, uint32_t> demangled_;

  std::vector<Entry> entries_;
  HashIndex index_;
  llvm::BumpPtrAllocator keys_;
  llvm::SmallVector<uint32_t> key_;
  std::map<uint32_t, std::set<Reason>> reasons_;  // Keyed by the index in entries_.
};

}  // namespace profpipe::remarks
