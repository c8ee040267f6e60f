#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "names/string_table.h"
#include "remarks/remark.h"
#include "stream/reader.h"
#include "support/sequence_table.h"

namespace profpipe::remarks {

/// A set of distinct remarks. Its memory use is proportional to their number, not to the input
/// size.
///
/// Two remarks are equal if they differ only in hotness, reasons and demangled names, after paths
/// have lost their "." and "..". The greatest hotness is kept: every module that includes a header
/// repeats its remarks with the same counts, so a sum would rank by how often the header is
/// included.
class Set {
 public:
  Set() = default;

  /// Reads the remarks of the streams at `paths`. Other records go to `visit_other`, if it is
  /// given.
  Set(const std::vector<std::string>& paths, unsigned threads,
      const stream::Visit& visit_other = {});

  void add(const Remark& remark);

  /// Frees the memory that only add() needs. Nothing may be added afterwards.
  void seal();

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }

  /// A location without a line for each file that the remarks mention, in no particular order.
  std::vector<SourceLocation> files() const;

  /// Visits the remarks sorted by file, line, column, function and then the remaining fields. The
  /// visitor may modify the remark, whose strings are valid as long as the set.
  void for_each(const std::function<void(Remark&)>& visit) const;

  /// Returns the indexes of the remarks, for expand(), in the order of for_each().
  std::vector<uint32_t> order() const;
  void expand(uint32_t number, Remark& remark, bool with_arguments = true) const;

  /// Remarks with the same arguments have the same message number. The numbers start at 0.
  uint32_t message_of(uint32_t number) const { return entries_[number].key.back(); }
  size_t message_count() const { return messages_.size(); }

 private:
  /// A remark's fields encoded as integers, with the most significant for sorting first. The last
  /// is the number of its message.
  using Key = std::array<uint32_t, 9>;

  struct Entry {
    Key key;
    bool has_hotness = false;  // A std::optional would make each entry a sixth larger.
    uint64_t hotness = 0;
  };

  uint32_t add_symbol(std::string_view name, std::string_view demangled);
  uint32_t add_file(const SourceLocation& location);
  SourceLocation location_at(uint32_t file, uint32_t line, uint32_t column) const;
  std::array<uint32_t, 3> add_location(const std::optional<SourceLocation>& location);
  uint32_t add_message(const std::vector<Argument>& arguments);
  std::strong_ordering compare(SequenceTable::Sequence a, SequenceTable::Sequence b,
                               std::string_view pattern) const;
  bool comes_before(const Key& a, const Key& b) const;

  names::StringTable strings_;

  // A file is stored as one string, in which a NUL and the full path may follow its name. That
  // keeps keys small. These map each spelling to its normal form, and that to the size of its name.
  llvm::DenseMap<uint32_t, uint32_t> normal_files_;
  llvm::DenseMap<uint32_t, uint32_t> name_sizes_;

  llvm::DenseMap<uint32_t, uint32_t> demangled_;

  SequenceTable arguments_;
  SequenceTable messages_;  // Each is a list of indexes into arguments_.
  std::deque<Entry> entries_;
  HashIndex index_;
  std::map<uint32_t, std::set<Reason>> reasons_;  // Keyed by the index in entries_.
};

}  // namespace profpipe::remarks
