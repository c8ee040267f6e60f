#include "match/sketch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "sample/reshape/layouts.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Joins the spots at each location.
void condense(Spots& spots) {
  std::ranges::sort(spots, {}, &Spot::location);
  Spots joined;
  for (Spot& spot : spots) {
    if (joined.empty() || joined.back().location != spot.location)
      joined.push_back({spot.location});
    Spot& into = joined.back();
    into.callees.append(spot.callees);
    into.count = std::max(into.count, spot.count);
    into.shape = std::max(into.shape, spot.shape);
    into.calls_indirectly |= spot.calls_indirectly;
  }
  spots = std::move(joined);
}

}  // namespace

std::vector<uint64_t> entries_of(const sample::Function& function) {
  std::vector<uint64_t> entries = estimate_entries(function);
  if (function.head > 0) entries.front() = function.head;
  return entries;
}

OldProgram::OldProgram(const sample::Profile& profile, const Build& build, const names::Pool& pool,
                       const names::Order& order)
    : places_(pool.size(), kAbsent) {
  for (const Name name : sample::used_names(profile, pool, order)) {
    places_[names::index(name)] = static_cast<uint32_t>(functions_.size());
    functions_.push_back({name});
  }
  std::vector<uint64_t> hottest;
  for (const sample::Function& function : profile.functions) gather(function, hottest);

  // A context's frames are calls too, though they do not say in which body.
  for (const sample::Function& function : profile.functions) {
    for (size_t i = 0; i < function.callers.size(); ++i) {
      const sample::Frame& frame = function.callers[i];
      if (at(frame.name).sketches.empty()) add_sketch(frame.name, 0);
      const Name callee =
          i + 1 < function.callers.size() ? function.callers[i + 1].name : function.root().name;
      for (const uint32_t sketch : at(frame.name).sketches) {
        sketches_[sketch].spots.push_back(
            {.location = base_of(frame.site, profile.flags), .callees = {callee}});
      }
    }
  }

  for (Sketch& sketch : sketches_) finish(sketch, build, order);
  for (Function& function : functions_) {
    sort_unique(function.callers, order);
    sort_unique(function.callees, order);
    std::ranges::sort(function.sketches, std::greater(), [&](uint32_t i) {
      return std::pair(sketches_[i].samples, sketches_[i].checksum);
    });
  }
}

uint32_t OldProgram::add_sketch(Name name, uint64_t checksum) {
  const auto [place, is_new] = by_identity_.try_emplace({name, checksum}, sketches_.size());
  if (is_new) {
    at(name).sketches.push_back(place->second);
    sketches_.push_back({name, checksum});
  }
  return place->second;
}

void OldProgram::gather(const sample::Function& function, std::vector<uint64_t>& hottest) {
  const std::vector<uint64_t> entries = entries_of(function);
  at(function.root().name).stood_alone = true;
  std::vector<uint32_t> places;
  std::span<const sample::Count> counts = function.counts;
  for (const sample::Body& body : function.bodies) {
    const std::span<const sample::Count> own =
        sample::take_body(counts, static_cast<uint32_t>(places.size()));
    uint64_t& entered = at(body.name).entries;
    entered = llvm::SaturatingAdd(entered, entries[places.size()]);
    places.push_back(add_sketch(body.name, body.checksum));
    hottest.resize(sketches_.size());
    Sketch& sketch = sketches_[places.back()];

    const uint64_t samples = sample::sum_of_lines(own);
    sketch.samples = llvm::SaturatingAdd(sketch.samples, samples);
    // Copies differ in which lines they have, so sums over them would make equal lines differ.
    // Twice as hot is asked for so that the spots are cleared only a few times.
    const bool gives_counts = samples / 2 >= hottest[places.back()] && samples > 0;
    if (gives_counts) {
      hottest[places.back()] = samples;
      for (Spot& spot : sketch.spots) spot.count.reset();
    }
    for (const sample::Count& count : own) {
      if (count.is_line()) {
        sketch.spots.push_back({.location = base_of(count.location, function.flags)});
        if (gives_counts) sketch.spots.back().count = count.value;
      } else {
        sketch.spots.back().callees.push_back(count.name);
        at(count.name).stood_alone = true;
      }
    }
    if (body.parent == sample::kNoBody) continue;
    sketches_[places[body.parent]].spots.push_back(
        {.location = base_of(body.site, function.flags), .callees = {body.name}});
  }
}

void OldProgram::finish(Sketch& sketch, const Build& build, const names::Order& order) {
  const symbols::Outline* outline = build.outline(sketch.name);
  if (outline != nullptr && outline->checksum == sketch.checksum) {
    std::ranges::move(spots_of(*outline), std::back_inserter(sketch.spots));
  }
  condense(sketch.spots);
  Function& function = at(sketch.name);
  function.samples = llvm::SaturatingAdd(function.samples, sketch.samples);
  for (Spot& spot : sketch.spots) {
    sort_unique(spot.callees, order);
    for (const Name callee : spot.callees) {
      function.callees.push_back(callee);
      if (has(callee)) at(callee).callers.push_back(sketch.name);
    }
  }
}

const Sketch* OldProgram::sketch(Name name) const {
  return has(name) && !(*this)[name].sketches.empty() ? &sketches_[(*this)[name].sketches.front()]
                                                      : nullptr;
}

}  // namespace profpipe::match
