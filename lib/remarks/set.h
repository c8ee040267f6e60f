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

/// Distinct remarks, in memory that follows their number.
///
/// Remarks are the same if all but hotness, reasons and readable names is, with paths in lexically
/// normal form. The greatest hotness stays: every module that uses a header repeats its remarks
/// with the same counts, so a sum would rank by how often a header is included.
class Set {
 public:
  Set() = default;

  /// The remarks of streams. Other kinds go to `visit_other`, if given.
  explicit Set(const std::vector<std::string>& paths,
               const std::function<void(const stream::Record&)>& visit_other = {});

  void add(const Remark& remark);

  bool empty() const { return entries_.empty(); }

  /// Visits them by file, line, column, function, and then the rest. The remark is the visitor's to
  /// change, and its strings last as long as the set.
  void for_each(const std::function<void(Remark&)>& visit) const;

  /// The numbers of the remarks, in the order of for_each().
  std::vector<uint32_t> order() const;
  void expand(uint32_t number, Remark& remark) const;

 private:
  /// The numbers that stand for a remark's fields, in the order by which remarks are sorted.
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
  std::map<uint32_t, std::set<Reason>> reasons_;  // By entry.
};

}  // namespace profpipe::remarks
