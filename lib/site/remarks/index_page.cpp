#include "site/remarks/index_page.h"

#include <llvm/ADT/Sequence.h>

#include <algorithm>

#include "site/remarks/data_files.h"
#include "site/remarks/excerpt.h"
#include "support/text.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;

constexpr size_t kFirstRows = 100;
constexpr size_t kFirstRanks = 7;

/// The order of the counts in a Tally, which is that of KINDS in assets/remarks.js.
constexpr std::array<std::string_view, 4> kKinds = {"failure", "missed", "analysis", "passed"};

/// The remarks of a pass, a file or a function.
struct Tally {
  std::array<uint32_t, kKinds.size()> counts = {};
  uint64_t heat = 0;  // That of the hottest missed optimization.

  void add(size_t kind, uint64_t hotness) {
    ++counts[kind];
    if (kind < 2) heat = std::max(heat, hotness);
  }
  uint32_t missed() const { return counts[0] + counts[1]; }
  uint32_t total() const { return missed() + counts[2] + counts[3]; }

  /// Writes the heat and then the counts.
  void write(JsonWriter& json) const {
    json.begin_array();
    write_exact(json, heat);
    for (const uint32_t count : counts) json.number(count);
    json.end_array();
  }
};

class Ranking {
 public:
  Tally& operator[](uint32_t key) {
    const uint32_t number = keys_(key);
    if (number == tallies_.size()) tallies_.emplace_back();
    return tallies_[number];
  }

  /// Writes the number of keys, and [key, tally] for the first few.
  void write(JsonWriter& json, const std::function<void(uint32_t)>& write_key) const {
    auto order = llvm::to_vector(llvm::seq(tallies_.size()));
    const std::span first = std::span(order).first(std::min(order.size(), kFirstRanks));
    std::ranges::partial_sort(order, order.begin() + first.size(), {}, [&](size_t i) {
      return std::tuple(~tallies_[i].heat, ~tallies_[i].missed(), ~tallies_[i].total(), i);
    });
    json.begin_object();
    json.key("size").number(order.size());
    json.key("first").begin_array();
    for (const size_t i : first) {
      json.begin_array();
      write_key(keys_.items()[i]);
      tallies_[i].write(json);
      json.end_array();
    }
    json.end_array();
    json.end_object();
  }

 private:
  Numbering keys_;
  std::vector<Tally> tallies_;
};

void write_first_screen(const RemarkTable& table, const Catalog& catalog, Page& page) {
  names::StringTable pass_names;
  std::vector<std::pair<size_t, uint32_t>> kinds_and_passes;  // Those of each topic.
  for (const Topic& topic : table.topics()) {
    kinds_and_passes.emplace_back(std::ranges::find(kKinds, topic.kind()) - kKinds.begin(),
                                  pass_names.add(topic.pass).number);
  }
  Tally shown;
  Tally folded;
  std::array<Tally, remarks::kChangeNames.size()> changes;  // Of the shown remarks.
  Ranking passes;
  Ranking files;
  Ranking functions;
  std::vector<uint32_t> first;
  for (const auto& [id, row] : llvm::enumerate(table.rows())) {
    const auto [kind, pass] = kinds_and_passes[row.topic];
    const bool has_file = row.place.file != kNoFile;
    if (table.topics()[row.topic].is_bookkeeping ||
        (has_file && catalog.files()[row.place.file].is_system)) {
      folded.add(kind, row.hotness);
      continue;
    }
    shown.add(kind, row.hotness);
    changes[static_cast<size_t>(table.topics()[row.topic].change)].add(kind, row.hotness);
    passes[pass].add(kind, row.hotness);
    functions[row.function].add(kind, row.hotness);
    if (has_file) files[row.place.file].add(kind, row.hotness);
    if (first.size() < kFirstRows) first.push_back(id);
  }

  JsonWriter& json = page.json();
  json.key("firstScreen").begin_object();
  shown.write(json.key("shown"));
  folded.write(json.key("folded"));
  changes[static_cast<size_t>(remarks::Change::kAdded)].write(json.key("added"));
  changes[static_cast<size_t>(remarks::Change::kRemoved)].write(json.key("removed"));
  passes.write(json.key("passes"), [&](uint32_t pass) { json.string(pass_names[pass]); });
  files.write(json.key("files"), [&](uint32_t file) { json.number(page.file(file)); });
  functions.write(json.key("functions"), [&](uint32_t one) { json.number(page.function(one)); });
  write_excerpt(table, first, page, json.key("remarks"));
  json.end_object();
}

}  // namespace

void write_index(const RemarkTable& table, const Catalog& catalog, Page& page) {
  JsonWriter& json = page.json();
  json.key("count").number(table.rows().size());
  json.key("remarksPerFile").number(kRemarksPerFile);
  json.key("rankedByHeat").number(std::ranges::count_if(table.rows(), [](const Row& row) {
    return row.basis == Basis::kHeat || row.basis == Basis::kEstimatedHeat;
  }));
  json.key("missingSources")
      .number(std::ranges::count_if(catalog.files(), &Catalog::File::is_missing));
  json.key("topics").begin_array();
  for (const Topic& topic : table.topics()) write_topic(topic, json);
  json.end_array();
  write_first_screen(table, catalog, page);
}

void write_remark_settings(const RemarkTable& table, const Heat& heat, JsonWriter& json) {
  write_exact(json.key("maxHotness"), table.max_hotness());
  json.key("unit").string(word_for(heat.shown_unit(), kUnitNames));
  json.key("namesPerFile").number(kNamesPerFile);
}

}  // namespace profpipe::site
