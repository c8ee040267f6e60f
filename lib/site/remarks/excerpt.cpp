#include "site/remarks/excerpt.h"

#include <llvm/Support/Base64.h>
#include <llvm/Support/LEB128.h>

#include <algorithm>

#include "support/text.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;

/// Writes [count, base64] for the values of the items. Each value is stored as its difference from
/// the one before, modulo 2^32, in signed LEB128. Most differences take one byte.
template <typename Items, typename ValueOf>
void write_column(JsonWriter& json, const Items& items, const ValueOf& value_of) {
  constexpr size_t kMaxBytesPerValue = 5;
  llvm::SmallVector<uint8_t, 0> bytes;
  bytes.resize_for_overwrite(kMaxBytesPerValue * items.size());
  size_t size = 0;
  uint32_t last = 0;
  for (const auto& item : items) {
    const uint32_t value = value_of(item);
    size += llvm::encodeSLEB128(static_cast<int32_t>(value - last), &bytes[size]);
    last = value;
  }
  bytes.truncate(size);
  json.new_line().row(items.size(), llvm::encodeBase64(bytes));
}

class Excerpt {
 public:
  Excerpt(const RemarkTable& table, Indexes& indexes, JsonWriter& json)
      : table_(table), indexes_(indexes), json_(json) {}

  /// Each step numbers the items that the next ones write.
  void write(std::span<const uint32_t> ids) {
    json_.begin_object();
    json_.key("count").number(ids.size());
    write_reasons(ids);
    write_rows();
    write_messages();
    write_pieces();
    write_lists();
    json_.end_object();
  }

 private:
  /// A column has no negative values, so a file is stored as its index plus 1.
  uint32_t file_of(Place place) { return indexes_.file(place.file) + 1; }

  /// Each list has the row of a missed optimization, and then the rows of its reasons.
  void write_reasons(std::span<const uint32_t> ids) {
    ids_.assign(ids.begin(), ids.end());
    json_.key("reasons").begin_array();
    for (size_t row = 0; row < ids.size(); ++row) {
      const std::span<const uint32_t> reasons = table_.reasons(ids[row]);
      if (reasons.empty()) continue;
      json_.begin_array();
      json_.number(row);
      for (const uint32_t reason : reasons) {
        const auto known = std::ranges::lower_bound(ids, reason);
        const bool is_known = known != ids.end() && *known == reason;
        json_.number(is_known ? static_cast<size_t>(known - ids.begin()) : ids_.size());
        if (!is_known) ids_.push_back(reason);
      }
      json_.end_array();
    }
    json_.end_array();
  }

  /// Returns 0 for a row without hotness, and otherwise its position in hotnesses_ plus 1. Equal
  /// values are mostly consecutive, because the rows are sorted by them.
  uint32_t hotness_of(const Row& row) {
    if (row.basis == Basis::kNone) return 0;
    const std::pair hotness(row.hotness, row.basis);
    if (hotnesses_.empty() || hotnesses_.back() != hotness) hotnesses_.push_back(hotness);
    return hotnesses_.size();
  }

  void write_rows() {
    std::vector<Row> rows;
    rows.reserve(ids_.size());
    for (const uint32_t id : ids_) rows.push_back(table_.rows()[id]);
    const auto column = [&](std::string_view key, const auto& value_of) {
      write_column(json_.key(key), rows, value_of);
    };
    json_.key("rows").begin_object();
    write_column(json_.key("id"), ids_, std::identity());
    column("topic", [&](const Row& row) { return topics_(row.topic); });
    column("fn", [&](const Row& row) { return indexes_.function(row.function); });
    column("file", [&](const Row& row) { return file_of(row.place); });
    column("line", [&](const Row& row) { return row.place.line; });
    column("column", [&](const Row& row) { return row.column; });
    column("hotness", [&](const Row& row) { return hotness_of(row); });
    column("message", [&](const Row& row) { return messages_(row.message); });
    json_.end_object();
  }

  void write_messages() {
    std::vector<uint32_t> pieces;
    json_.key("messages").begin_object();
    write_column(json_.key("end"), messages_.items(), [&](uint32_t message) {
      for (const uint32_t piece : table_.message(message)) pieces.push_back(piece);
      return pieces.size();
    });
    write_column(json_.key("pieces"), pieces, std::ref(pieces_));
    json_.end_object();
  }

  /// The lowest bit of a value tells a function from a text.
  void write_pieces() {
    std::vector<Piece> pieces;
    for (const uint32_t piece : pieces_.items()) pieces.push_back(table_.piece(piece));
    json_.key("pieces").begin_object();
    write_column(json_.key("value"), pieces, [&](const Piece& piece) {
      return piece.role == Piece::Role::kText ? 2 * texts_(piece.value)
                                              : 2 * indexes_.function(piece.value) + 1;
    });
    write_column(json_.key("file"), pieces,
                 [&](const Piece& piece) { return file_of(piece.place); });
    write_column(json_.key("line"), pieces, [&](const Piece& piece) { return piece.place.line; });
    json_.end_object();
  }

  /// Each text has a line of its own, so that grep prints only those that match.
  void write_lists() {
    json_.key("texts").begin_array();
    for (const uint32_t text : texts_.items()) json_.new_line().string(table_.text(text));
    json_.end_array();
    json_.key("topics").begin_array();
    for (const uint32_t topic : topics_.items()) write_topic(table_.topics()[topic], json_);
    json_.end_array();
    json_.key("hotnesses").begin_array();
    for (const auto& [hotness, basis] : hotnesses_) {
      json_.begin_array();
      write_exact(json_, hotness);
      json_.number(static_cast<int>(basis));
      json_.end_array();
    }
    json_.end_array();
  }

  const RemarkTable& table_;
  Indexes& indexes_;
  JsonWriter& json_;
  std::vector<uint32_t> ids_;
  std::vector<std::pair<uint64_t, Basis>> hotnesses_;
  Numbering topics_;
  Numbering messages_;
  Numbering pieces_;
  Numbering texts_;
};

}  // namespace

void write_excerpt(const RemarkTable& table, std::span<const uint32_t> ids, Indexes& indexes,
                   JsonWriter& json) {
  Excerpt(table, indexes, json).write(ids);
}

void write_topic(const Topic& topic, JsonWriter& json) {
  json.new_line().row(word_for(topic.type, remarks::kTypeNames), topic.pass, topic.name,
                      word_for(topic.change, remarks::kChangeNames), topic.is_bookkeeping,
                      topic.has_vectorized_copy);
}

}  // namespace profpipe::site
