#include "site/profiles/explorer.h"

#include <llvm/ADT/Sequence.h>

#include <algorithm>
#include <set>

namespace profpipe::site {
namespace {

using stream::JsonWriter;

constexpr size_t kMaxBoxes = 100'000;
constexpr size_t kMaxLines = 500;

/// Chooses the largest boxes, and the largest box of each function, so that every function can be
/// drawn. Their ancestors are chosen with them.
std::vector<bool> choose_boxes(const Explorer& profile) {
  const std::vector<Explorer::Box>& boxes = profile.boxes;
  auto order = llvm::to_vector(llvm::seq(boxes.size()));
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return boxes[i].total.value; });
  std::vector<bool> is_chosen(boxes.size());
  std::vector<bool> has_box(profile.functions.size());
  for (const auto [rank, i] : llvm::enumerate(order)) {
    if (boxes[i].total.value == 0) break;
    if (rank >= kMaxBoxes && has_box[boxes[i].function]) continue;
    has_box[boxes[i].function] = true;
    for (uint32_t at = i; at != Explorer::kNoParent && !is_chosen[at]; at = boxes[at].parent)
      is_chosen[at] = true;
  }
  return is_chosen;
}

/// A box is [parent or -1, function, total, self].
void write_boxes(const Explorer& profile, JsonWriter& json) {
  const std::vector<bool> is_chosen = choose_boxes(profile);
  Numbering numbers;
  json.key("boxes").begin_array();
  for (const auto& [i, box] : llvm::enumerate(profile.boxes)) {
    if (!is_chosen[i]) continue;
    numbers(i);
    json.new_line().begin_array();
    json.number(box.parent == Explorer::kNoParent ? -1 : int64_t{numbers(box.parent)});
    json.number(box.function);
    write_count(json, box.total);
    write_count(json, box.self);
    json.end_array();
  }
  json.end_array();
}

/// A link is [caller, callee, count].
void write_links(const Explorer::Links& links, JsonWriter& json) {
  json.begin_array();
  for (const auto& [ends, count] : links) {
    json.new_line().begin_array();
    json.number(ends.first);
    json.number(ends.second);
    write_exact(json, count);
    json.end_array();
  }
  json.end_array();
}

/// A function is [name, definition, note, figures...].
void write_function(const Explorer::Function& function, Page& page) {
  JsonWriter& json = page.json();
  json.new_line().begin_array();
  json.number(page.function(function.name));
  page.write_place(function.definition);
  json.string(function.note);
  for (const std::optional<Count>& figure : function.figures) {
    if (figure) {
      write_count(json, *figure);
    } else {
      json.raw("null");
    }
  }
  json.end_array();
}

}  // namespace

void Explorer::write(Page& page) const {
  JsonWriter& json = page.json();
  json.begin_object();
  json.key("title").string(title);
  write_count(json.key("total"), total);
  json.key("functions").begin_array();
  for (const Function& function : functions) write_function(function, page);
  json.end_array();
  write_links(calls, json.key("calls"));
  write_links(calls_from_inlinees, json.key("callsFromInlinees"));
  write_links(inlinings, json.key("inlinings"));
  write_boxes(*this, json);
  json.end_object();
}

void write_hottest_lines(const Report& report, Unit unit, Page& page) {
  const Heat::Lines& heat = report.heat.lines(unit);
  std::vector<std::pair<Place, Count>> lines(heat.begin(), heat.end());
  std::set<int32_t> missing;
  for (const auto& [place, count] : lines) {
    if (!report.catalog.files()[place.file].source) missing.insert(place.file);
  }
  std::ranges::stable_sort(lines, std::greater(),
                           [](const auto& line) { return line.second.value; });
  lines.resize(std::min(lines.size(), kMaxLines));

  JsonWriter& json = page.json();
  json.key("lines").begin_object();
  json.key("hottest").begin_array();
  for (const auto& [place, count] : lines) {
    json.new_line().begin_array();
    page.write_place(place);
    write_count(json, count);
    json.end_array();
  }
  json.end_array();
  json.key("missing").begin_array();
  for (const int32_t file : missing) json.number(page.file(file));
  json.end_array();
  json.end_object();
}

}  // namespace profpipe::site
