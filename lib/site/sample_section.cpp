#include "site/sample_section.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "sample/reshape/layouts.h"
#include "sample/views/call_tree.h"

namespace profpipe::site {
namespace {

using llvm::SaturatingAdd;
using stream::JsonWriter;

constexpr size_t kMostBoxes = 30'000;
constexpr size_t kMostLines = 500;

}  // namespace

void SampleSection::read(const stream::Record& record) {
  if (!gatherer_.read(record)) definitions_.read(record);
}

/// A call that was inlined has no samples of its own, so it gets the entries of the inlinee.
void SampleSection::add_heat(const sample::Function& function) {
  std::vector<const symbols::Definition*> definitions;
  definitions.reserve(function.bodies.size());
  for (const sample::Body& body : function.bodies)
    definitions.push_back(definitions_.find(pool_.guid(body.name)));
  const auto add = [&](uint32_t body, sample::Location at, uint64_t samples) {
    const symbols::Definition* definition = definitions[body];
    if (definition == nullptr || samples == 0) return false;
    hot_files_.insert(definition->file);
    uint64_t& sum = heat_[definition->file][definition->line_at(at.offset)];
    sum = SaturatingAdd(sum, samples);
    return true;
  };
  std::set<std::pair<uint32_t, uint32_t>> sampled;
  for (const sample::Count& count : function.counts) {
    if (!count.is_line() || !add(count.body, count.location, count.value)) continue;
    placed_ = SaturatingAdd(placed_, count.value);
    sampled.emplace(count.body, count.location.offset);
  }
  const std::vector<uint64_t> entries = estimate_entries(function);
  for (size_t i = 1; i < function.bodies.size(); ++i) {
    const sample::Body& body = function.bodies[i];
    if (!sampled.contains({body.parent, body.site.offset})) add(body.parent, body.site, entries[i]);
  }
}

void SampleSection::finish(const Warn& warn) {
  try {
    profile_ = gatherer_.finish(warn);
  } catch (const Error& unlike) {
    warn(concat("no page for the samples: ", unlike.what()));
  }
  if (is_empty()) return;
  if ((profile_.flags & sample::kProbes) != 0) {
    warn("a probe-based profile has no lines, so the sources show no heat");
  } else if (definitions_.empty()) {
    warn("the sources show no heat without symbol records; add the output of symbols");
  } else {
    for (const sample::Function& function : profile_.functions) add_heat(function);
  }
}

/// A box is [parent, function, own samples, all samples, file, line].
void SampleSection::write_flame(Catalog& catalog, JsonWriter& json) {
  const std::vector<sample::CallNode> nodes = call_tree(profile_);
  uint64_t total = 0;
  std::vector<uint64_t> sizes;
  for (const sample::CallNode& node : nodes) {
    total = SaturatingAdd(total, node.own);
    sizes.push_back(node.total);
  }
  std::ranges::sort(sizes, std::greater());
  const uint64_t too_small = sizes.size() > kMostBoxes ? sizes[kMostBoxes] : 0;
  json.key("total").number(total);
  json.key("boxes").begin_array();
  std::vector<int64_t> places;
  int64_t count = 0;
  for (const sample::CallNode& node : nodes) {
    places.push_back(count);
    if (node.total <= too_small) continue;
    ++count;
    const symbols::Definition* definition = definitions_.find(pool_.guid(node.name));
    if (definition != nullptr) pool_.intern(definition->name);  // It may have only a hash.
    json.new_line().row(node.parent == sample::kNoBody ? -1 : places[node.parent],
                        catalog.add_function(pool_, node.name), node.own, node.total,
                        catalog.add_file(definition == nullptr ? "" : definition->file),
                        definition == nullptr ? 0 : definition->line);
  }
  json.end_array();
}

void SampleSection::write_lines(Catalog& catalog, JsonWriter& json) {
  std::vector<std::tuple<uint64_t, int64_t, uint32_t>> lines;
  std::set<const Heat::Lines*> seen;
  for (const std::string_view path : hot_files_) {
    const int64_t file = catalog.add_file(path);
    if (!seen.insert(&heat_[path]).second) continue;
    for (const auto& [line, samples] : heat_[path]) lines.emplace_back(samples, file, line);
  }
  std::ranges::stable_sort(lines, std::greater(),
                           [](const auto& line) { return std::get<0>(line); });
  lines.resize(std::min(lines.size(), kMostLines));
  json.key("placed").number(placed_);
  json.key("lines").begin_array();
  for (const auto& [samples, file, line] : lines) json.new_line().row(samples, file, line);
  json.end_array();
}

void SampleSection::write(Catalog& catalog, JsonWriter& json) {
  write_flame(catalog, json);
  write_lines(catalog, json);
}

}  // namespace profpipe::site
