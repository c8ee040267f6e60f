// The site's remarks, as rows of integers that refer to the catalog and to shared messages.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <span>
#include <vector>

#include "remarks/set.h"
#include "site/catalog.h"
#include "site/heat.h"
#include "support/sequence_table.h"

namespace profpipe::site {

/// The sort of a remark: everything but its place, its hotness and its message.
struct Topic {
  remarks::Type type;
  remarks::Change change;
  std::string pass;
  std::string name;
  bool is_bookkeeping;
  bool has_vectorized_copy;  // The loop was not vectorized, but another copy of it was.

  bool is_missed() const {
    return type == remarks::Type::kMissed || type == remarks::Type::kFailure;
  }

  /// The type, with the three types of analysis taken as one.
  std::string_view kind() const;
};

/// A part of a message: some text or a function's name, which may link to a place.
struct Piece {
  enum class Role : uint8_t { kText, kFunction, kCallee };

  Role role;
  uint32_t value;  // The index of the text or the function.
  Place place;
};

/// Where a remark's hotness comes from.
enum class Basis : uint8_t { kNone, kCompiler, kHeat, kEstimatedHeat };

struct Row {
  uint64_t hotness = 0;
  Place place;
  uint32_t column = 0;
  uint32_t function = 0;
  uint32_t message = 0;
  uint32_t topic = 0;
  uint32_t position = 0;  // Its index in the order of remarks::Set, which is by place.
  Basis basis = Basis::kNone;
};

/// The rows are in the order in which they deserve attention: missed optimizations first, and the
/// hottest of those at the top. A remark's id, by which pages link to it, is its index.
class RemarkTable {
 public:
  /// A remark without hotness gets the heat of its line within its function.
  RemarkTable(const remarks::Set& set, const Heat& heat, Catalog& catalog);

  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<Topic>& topics() const { return topics_; }
  std::string_view text(uint32_t index) const { return texts_[index]; }
  Piece piece(uint32_t index) const;

  /// The indexes of the pieces of a message.
  std::span<const uint32_t> message(uint32_t index) const {
    return {message_pieces_.data() + message_starts_[index],
            message_pieces_.data() + message_starts_[index + 1]};
  }

  /// The ids of the analysis remarks that explain a missed optimization.
  std::span<const uint32_t> reasons(uint32_t id) const;

  /// The remarks mention only the functions of the catalog that have an index below this.
  size_t function_count() const { return function_count_; }

  uint64_t max_hotness() const { return max_hotness_; }

 private:
  class Builder;

  std::vector<Row> rows_;
  std::vector<Topic> topics_;
  names::StringTable texts_;
  SequenceTable pieces_;
  std::vector<uint32_t> message_pieces_;
  std::vector<size_t> message_starts_ = {0};
  llvm::DenseMap<uint32_t, std::vector<uint32_t>> reasons_;
  size_t function_count_ = 0;
  uint64_t max_hotness_ = 0;
};

}  // namespace profpipe::site
