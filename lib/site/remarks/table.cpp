#include "site/remarks/table.h"

#include <algorithm>
#include <set>

#include "site/remarks/namesakes.h"
#include "site/remarks/reasons.h"
#include "support/text.h"

namespace profpipe::site {
namespace {

using remarks::Remark;

/// Remarks of equal hotness are ranked by the typical gain from fixing one of their pass.
constexpr std::array<std::string_view, 8> kPromisingPasses = {
    "transform-warning", "loop-vectorize", "vect", "inline", "licm", "loop-idiom", "gvn",
    "regalloc"};

constexpr uint32_t kNoMessage = UINT32_MAX;

/// Whether the remark is about a whole function, and is therefore placed at its definition.
bool is_at_definition(const Remark& remark) {
  return (remark.pass == "prologepilog" && remark.name == "StackSize") ||
         (remark.pass == "asm-printer" && remark.name == "InstructionCount");
}

}  // namespace

std::string_view Topic::kind() const {
  const std::string_view word = word_for(type, remarks::kTypeNames);
  return word.substr(0, word.find('-'));
}

class RemarkTable::Builder {
 public:
  Builder(RemarkTable& table, const Heat& heat, Catalog& catalog)
      : table_(table), heat_(heat), catalog_(catalog), namesakes_(catalog) {}

  void build(const remarks::Set& set);

 private:
  Place place_of(const std::optional<remarks::SourceLocation>& location) {
    return location ? Place{catalog_.add_file(location->file, location->path), location->line}
                    : Place();
  }
  void add_rows(const remarks::Set& set);
  void add_row(const Remark& remark, uint32_t message);
  uint32_t add_topic(const Remark& remark, bool has_vectorized_copy = false);
  void note_vectorized_copies();
  uint32_t add_message(const Remark& remark);
  void add_piece(const Piece& piece);
  void sort_rows();
  void link_reasons();

  RemarkTable& table_;
  const Heat& heat_;
  Catalog& catalog_;
  Namesakes namesakes_;
  Reasons reasons_;
  SequenceTable topics_;
  std::set<std::tuple<Place, uint32_t, remarks::Change>> vectorized_loops_;  // With their columns.
  std::vector<std::pair<uint32_t, Remark>> missed_loops_;                    // With their rows.
};

void RemarkTable::Builder::build(const remarks::Set& set) {
  add_rows(set);
  note_vectorized_copies();
  namesakes_.tell_apart(table_.rows_);
  table_.function_count_ = catalog_.functions().size();
  sort_rows();
  link_reasons();
}

void RemarkTable::Builder::add_rows(const remarks::Set& set) {
  const std::vector<uint32_t> order = set.order();
  table_.rows_.reserve(order.size());
  table_.message_starts_.reserve(set.message_count() + 1);
  std::vector<uint32_t> messages(set.message_count(), kNoMessage);
  Remark remark;
  for (const uint32_t number : order) {
    uint32_t& message = messages[set.message_of(number)];
    set.expand(number, remark, /*with_arguments=*/message == kNoMessage);
    if (message == kNoMessage) message = add_message(remark);
    add_row(remark, message);
    reasons_.add(remark);
  }
}

void RemarkTable::Builder::add_row(const Remark& remark, uint32_t message) {
  Row row{.place = place_of(remark.location),
          .column = remark.location ? remark.location->column : 0,
          .function = catalog_.add_function(remark.function, remark.demangled),
          .message = message,
          .topic = add_topic(remark),
          .position = static_cast<uint32_t>(table_.rows_.size())};
  if (row.place.file != kNoFile) catalog_.files()[row.place.file].is_annotated = true;
  if (is_at_definition(remark)) namesakes_.define(row.function, row.place);
  if (remark.is_about_loop() && row.place.line > 0) {
    if (remark.is_missed()) missed_loops_.emplace_back(row.position, remark);
    if (remark.name == "Vectorized")
      vectorized_loops_.emplace(row.place, row.column, remark.change);
  }
  if (remark.hotness) {
    row.hotness = *remark.hotness;
    row.basis = Basis::kCompiler;
  } else if (const Count* count = heat_.find(remark.function, row.place)) {
    row.hotness = count->value;
    row.basis = count->estimated > 0 ? Basis::kEstimatedHeat : Basis::kHeat;
  }
  table_.max_hotness_ = std::max(table_.max_hotness_, row.hotness);
  table_.rows_.push_back(row);
}

uint32_t RemarkTable::Builder::add_topic(const Remark& remark, bool has_vectorized_copy) {
  const uint32_t number =
      topics_.add({static_cast<uint32_t>(remark.type), static_cast<uint32_t>(remark.change),
                   table_.texts_.add(remark.pass).number, table_.texts_.add(remark.name).number,
                   has_vectorized_copy});
  if (number == table_.topics_.size()) {
    table_.topics_.push_back({remark.type, remark.change, std::string(remark.pass),
                              std::string(remark.name), remark.is_bookkeeping(),
                              has_vectorized_copy});
  }
  return number;
}

/// Unrolling, inlining and templates make copies of a loop, each of which gets its own verdict.
void RemarkTable::Builder::note_vectorized_copies() {
  for (const auto& [position, remark] : missed_loops_) {
    Row& row = table_.rows_[position];
    if (vectorized_loops_.contains({row.place, row.column, remark.change}))
      row.topic = add_topic(remark, /*has_vectorized_copy=*/true);
  }
}

void RemarkTable::Builder::add_piece(const Piece& piece) {
  table_.message_pieces_.push_back(
      table_.pieces_.add({static_cast<uint32_t>(piece.role), piece.value,
                          static_cast<uint32_t>(piece.place.file), piece.place.line}));
}

/// Consecutive arguments that are neither functions nor links are joined into one piece.
uint32_t RemarkTable::Builder::add_message(const Remark& remark) {
  llvm::SmallString<256> text;
  const auto end_text = [&] {
    if (!text.empty()) add_piece({Piece::Role::kText, table_.texts_.add(text.str()).number, {}});
    text.clear();
  };
  for (const remarks::Argument& argument : remark.arguments) {
    const bool is_symbol = argument.is_symbol();
    if (!is_symbol && !argument.location) {
      text += argument.value;
      continue;
    }
    end_text();
    const Place place = place_of(argument.location);
    if (is_symbol) {
      const uint32_t function = catalog_.add_function(argument.value, argument.demangled);
      namesakes_.define(function, place);
      add_piece({argument.key == "Callee" ? Piece::Role::kCallee : Piece::Role::kFunction, function,
                 place});
    } else {
      add_piece({Piece::Role::kText, table_.texts_.add(argument.value).number, place});
    }
  }
  end_text();
  table_.message_starts_.push_back(table_.message_pieces_.size());
  return table_.message_starts_.size() - 2;
}

void RemarkTable::Builder::sort_rows() {
  std::vector<std::pair<int, int>> ranks;  // Those of each topic's kind and of its pass.
  for (const Topic& topic : table_.topics_) {
    const int kind = topic.is_missed() ? 0 : topic.type == remarks::Type::kPassed ? 2 : 1;
    ranks.emplace_back(kind,
                       std::ranges::find(kPromisingPasses, topic.pass) - kPromisingPasses.begin());
  }
  std::ranges::sort(table_.rows_, {}, [&](const Row& row) {
    const auto [kind, pass] = ranks[row.topic];
    return std::tuple(kind, ~row.hotness, row.basis == Basis::kNone, pass, row.position);
  });
}

void RemarkTable::Builder::link_reasons() {
  std::vector<uint32_t> ids(table_.rows_.size());
  for (uint32_t id = 0; id < ids.size(); ++id) ids[table_.rows_[id].position] = id;
  reasons_.for_each([&](uint32_t verdict, uint32_t reason) {
    table_.reasons_[ids[verdict]].push_back(ids[reason]);
  });
}

RemarkTable::RemarkTable(const remarks::Set& set, const Heat& heat, Catalog& catalog) {
  Builder(*this, heat, catalog).build(set);
}

Piece RemarkTable::piece(uint32_t index) const {
  const SequenceTable::Sequence fields = pieces_[index];
  return {
      static_cast<Piece::Role>(fields[0]), fields[1], {static_cast<int32_t>(fields[2]), fields[3]}};
}

std::span<const uint32_t> RemarkTable::reasons(uint32_t id) const {
  const auto found = reasons_.find(id);
  return found == reasons_.end() ? std::span<const uint32_t>() : found->second;
}

}  // namespace profpipe::site
