#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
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

  bool empty() const { return keys_.size() == 0; }

  /// By file, line, column, function, and then the rest. They last as long as the set.
  std::vector<Remark> sorted() const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t add_symbol(std::string_view name, std::string_view demangled);
  uint32_t add_path(std::string_view path);
  void add_place(const std::optional<Place>& place);
  Remark remark(uint32_t number) const;

  names::StringTable strings_;
  std::unordered_map<uint32_t, uint32_t> normal_paths_;
  std::unordered_map<uint32_t, uint32_t> demangled_;

  names::StringTable keys_;  // Each is the numbers that stand for a remark's fields.
  std::vector<uint32_t> key_;
  std::vector<std::optional<uint64_t>> hotness_;  // By key.
  std::map<uint32_t, std::set<Reason>> reasons_;
};

}  // namespace profpipe::remarks
