#include "site/profiles/sample_section.h"

#include <algorithm>
#include <set>

#include "sample/reshape/layouts.h"
#include "site/profiles/explorer.h"

namespace profpipe::site {
namespace {

using llvm::SaturatingAdd;
using names::Name;

/// The columns of the table of functions, in the order of assets/profiles.js.
enum Column : uint8_t { kTotal, kInlined, kSelf, kEntries, kColumnCount };

/// Visits each line of a function with its count, and with the part of it that was estimated.
void for_each_line(const sample::Function& function, sample::EstimateMarkers markers,
                   const auto& visit) {
  for (std::span<const sample::Count> counts = function.counts; !counts.empty();) {
    const std::span<const sample::Count> line = take_line(counts);
    const auto estimate = std::ranges::find(line.subspan(1), markers.samples, &sample::Count::name);
    visit(line.front(), Count{line.front().value, estimate == line.end() ? 0 : estimate->value});
  }
}

/// Builds the explorer from the totals that the profile states, which are the figures that
/// llvm-profdata shows. They rarely equal the sums of the lines.
class SampleExplorer {
 public:
  SampleExplorer(names::Pool& pool, sample::EstimateMarkers markers, Report& report)
      : pool_(pool), markers_(markers), report_(report) {}

  void add(const sample::Function& function) {
    const std::vector<Explorer::Box> copies = measure(function);
    add_figures(function, copies);
    add_boxes(function, copies);
    for (const sample::Count& count : function.counts) {
      if (count.is_line() || markers_.contains(count.name)) continue;
      const uint32_t callee = row_of(count.name);
      grow(explorer_.calls[{copies[count.body].function, callee}], count.value);
      if (count.body != 0)
        grow(explorer_.calls_from_inlinees[{copies[0].function, callee}], count.value);
    }
  }

  const Explorer& explorer() const { return explorer_; }

 private:
  static void grow(uint64_t& sum, uint64_t count) { sum = SaturatingAdd(sum, count); }

  uint32_t row_of(Name name) {
    const uint32_t row = rows_(index(name));
    if (row == explorer_.functions.size()) {
      // The profile may have only the hash of the name.
      if (const auto* known = report_.definitions.find(pool_.guid(name))) pool_.intern(known->name);
      explorer_.functions.push_back(
          {report_.catalog.add_function(pool_.label(name), pool_.demangled(name)),
           report_.definition_of(pool_.guid(name)),
           "",
           {kColumnCount, std::nullopt}});
    }
    return row;
  }

  void add_figure(uint32_t row, Column column, const Count& count) {
    std::optional<Count>& figure = explorer_.functions[row].figures[column];
    figure = figure.value_or(Count()) += count;
  }

  /// Returns a box for each body. Its `self` is its total less those of its inlinees.
  std::vector<Explorer::Box> measure(const sample::Function& function) {
    std::vector<Explorer::Box> copies;
    for (const sample::Body& body : function.bodies)
      copies.push_back({body.parent, row_of(body.name), {body.total}, {body.total}});
    for_each_line(function, markers_, [&](const sample::Count& line, const Count& count) {
      grow(copies[line.body].self.estimated, count.estimated);
      grow(copies[line.body].total.estimated, count.estimated);
    });
    for (size_t i = copies.size(); i-- > 1;) {
      Explorer::Box& parent = copies[copies[i].parent];
      parent.self.value -= std::min(parent.self.value, copies[i].total.value);
      grow(parent.total.estimated, copies[i].total.estimated);
    }
    return copies;
  }

  /// A copy that is inlined into another copy of the same function is already in that one's total.
  void add_figures(const sample::Function& function, const std::vector<Explorer::Box>& copies) {
    explorer_.total += copies[0].total;
    add_figure(copies[0].function, kTotal, copies[0].total);
    add_figure(copies[0].function, kEntries, {function.head});
    std::vector<uint32_t> path;
    llvm::SmallDenseMap<uint32_t, uint32_t> copies_on_path;
    for (uint32_t i = 0; i < copies.size(); ++i) {
      const Explorer::Box& copy = copies[i];
      for (; !path.empty() && path.back() != copy.parent; path.pop_back())
        --copies_on_path[copies[path.back()].function];
      path.push_back(i);
      const bool is_outermost = copies_on_path[copy.function]++ == 0;
      add_figure(copy.function, kSelf, copy.self);
      if (i == 0) continue;
      if (is_outermost) add_figure(copy.function, kInlined, copy.total);
      grow(explorer_.inlinings[{copies[copy.parent].function, copy.function}], copy.total.value);
    }
  }

  /// Returns the box of a function below `parent`. Call sites are not told apart.
  uint32_t add_to_box(uint32_t parent, uint32_t row, const Count& total, const Count& self) {
    const auto [entry, is_new] = boxes_.try_emplace({parent, row}, explorer_.boxes.size());
    if (is_new) explorer_.boxes.push_back({parent, row});
    explorer_.boxes[entry->second].total += total;
    explorer_.boxes[entry->second].self += self;
    return entry->second;
  }

  void add_boxes(const sample::Function& function, const std::vector<Explorer::Box>& copies) {
    uint32_t caller = Explorer::kNoParent;
    for (const sample::Frame& frame : function.callers)
      caller = add_to_box(caller, row_of(frame.name), copies[0].total, {});
    std::vector<uint32_t> boxes;
    for (const Explorer::Box& copy : copies) {
      boxes.push_back(add_to_box(boxes.empty() ? caller : boxes[copy.parent], copy.function,
                                 copy.total, copy.self));
    }
  }

  names::Pool& pool_;
  sample::EstimateMarkers markers_;
  Report& report_;
  Explorer explorer_;
  Numbering rows_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> boxes_;  // By parent and function.
};

}  // namespace

/// A call that was inlined has no samples of its own, so it gets the entries of the inlinee.
void SampleSection::add_heat(const sample::Function& function, Report& report) {
  std::vector<const symbols::Definition*> definitions;
  for (const sample::Body& body : function.bodies)
    definitions.push_back(report.definitions.find(pool_.guid(body.name)));
  const std::string name = definitions[0] == nullptr ? pool_.label(function.root().name)
                                                     : std::string(definitions[0]->name);
  const auto add = [&](uint32_t body, sample::Location at, const Count& count) {
    const symbols::Definition* definition = definitions[body];
    return definition != nullptr &&
           report.heat.add(Unit::kSamples,
                           {name, definition->file, definition->line_at(at.offset), count});
  };
  std::set<std::pair<uint32_t, uint32_t>> sampled;
  std::vector<bool> has_estimates(function.bodies.size());
  for_each_line(function, markers_, [&](const sample::Count& line, const Count& count) {
    if (count.estimated > 0) has_estimates[line.body] = true;
    if (!add(line.body, line.location, count)) return;
    placed_ = SaturatingAdd(placed_, count.value);
    sampled.emplace(line.body, line.location.offset);
  });
  const std::vector<uint64_t> entries = estimate_entries(function);
  for (size_t i = function.bodies.size(); i-- > 1;) {
    const sample::Body& body = function.bodies[i];
    if (has_estimates[i]) has_estimates[body.parent] = true;
    if (!sampled.contains({body.parent, body.site.offset}))
      add(body.parent, body.site, {entries[i], has_estimates[i] ? entries[i] : 0});
  }
}

void SampleSection::finish(Report& report, const Warn& warn) {
  try {
    profile_ = gatherer_.finish(warn);
  } catch (const Error& unlike) {
    warn(concat("no page for the samples: ", unlike.what()));
  }
  if (is_empty()) return;
  if ((profile_.flags & sample::kProbes) != 0) {
    warn("a probe-based profile has no lines, so the sources show no heat");
  } else if (report.definitions.empty()) {
    warn("the sources show no heat without symbol records; add the output of symbols");
  } else {
    for (const sample::Function& function : profile_.functions) add_heat(function, report);
  }
}

void SampleSection::write(Report& report, Page& page) {
  SampleExplorer builder(pool_, markers_, report);
  Count on_lines;
  for (const sample::Function& function : profile_.functions) {
    builder.add(function);
    for_each_line(function, markers_,
                  [&](const sample::Count&, const Count& count) { on_lines += count; });
  }
  stream::JsonWriter& json = page.json();
  json.key("hasContexts").boolean((profile_.flags & sample::kContexts) != 0);
  json.key("count").number(profile_.functions.size());
  write_exact(json.key("onLines"), on_lines.value);
  write_exact(json.key("estimated"), on_lines.estimated);
  write_exact(json.key("placed"), placed_);
  json.key("profiles").begin_array();
  builder.explorer().write(page);
  json.end_array();
  write_hottest_lines(report, Unit::kSamples, page);
}

}  // namespace profpipe::site
