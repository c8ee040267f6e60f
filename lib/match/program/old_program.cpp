#include "match/program/old_program.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "match/tuning.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

/// Sorts the anchors and merges those at the same location.
void normalize(Anchors& anchors) {
  std::ranges::sort(anchors, {}, &Anchor::location);
  Anchors merged;
  for (Anchor& anchor : anchors) {
    if (merged.empty() || merged.back().location != anchor.location)
      merged.push_back({anchor.location});
    Anchor& into = merged.back();
    into.callees.append(anchor.callees);
    into.count = std::max(into.count, anchor.count);
    into.is_profiled |= anchor.is_profiled;
    into.shape = std::max(into.shape, anchor.shape);
    into.calls_indirectly |= anchor.calls_indirectly;
  }
  anchors = std::move(merged);
}

void append_call(Anchors& anchors, Location location, Name callee) {
  if (anchors.empty() || anchors.back().location != location) anchors.push_back({location});
  anchors.back().callees.push_back(callee);
}

}  // namespace

const ProfiledBody* OldProgram::body(Name name) const {
  if (!has(name) || (*this)[name].bodies.empty()) return nullptr;
  return &bodies_[(*this)[name].bodies.front()];
}

OldProgram::Builder::Builder(std::span<const Name> functions, const names::Pool& pool) {
  program_.indexes_.assign(pool.size(), kAbsent);
  program_.functions_.reserve(functions.size());
  for (const Name name : functions) {
    program_.indexes_[names::index(name)] = static_cast<uint32_t>(program_.functions_.size());
    program_.functions_.push_back({name});
  }
}

uint32_t OldProgram::Builder::find_or_add_body(Name name, uint64_t checksum) {
  const auto [entry, is_new] =
      program_.by_identity_.try_emplace({name, checksum}, program_.bodies_.size());
  if (is_new) {
    function(name).bodies.push_back(entry->second);
    program_.bodies_.push_back({name, checksum});
    hottest_.push_back(0);
  }
  return entry->second;
}

OldProgram::Builder::Copy OldProgram::Builder::add_copy(Name name, uint64_t checksum,
                                                        uint64_t entries, uint64_t weight) {
  const uint32_t index = find_or_add_body(name, checksum);
  ProfiledBody& body = program_.bodies_[index];
  function(name).entries = llvm::SaturatingAdd(function(name).entries, entries);
  body.weight = llvm::SaturatingAdd(body.weight, weight);

  // Counts come from a single copy. Copies differ in which locations they have, so a sum over them
  // would give different counts to lines that always run together.
  const bool supplies_counts =
      weight > 0 && weight / kTuning.description.hotter_copy_ratio >= hottest_[index];
  if (supplies_counts) {
    hottest_[index] = weight;
    for (Anchor& anchor : body.anchors) anchor.count.reset();
  }
  return {index, supplies_counts};
}

void OldProgram::Builder::add_weight(Name name, uint64_t weight, const Build& old_build) {
  if (const symbols::LocationTable* locations = old_build.locations(name))
    find_or_add_body(name, locations->checksum);
  function(name).weight = llvm::SaturatingAdd(function(name).weight, weight);
}

void OldProgram::Builder::add_location(Copy copy, Location location, uint64_t count) {
  Anchors& anchors = program_.bodies_[copy.body].anchors;
  anchors.push_back({location});
  if (copy.supplies_counts) anchors.back().count = count;
}

void OldProgram::Builder::add_call(Copy copy, Location location, Name callee) {
  append_call(program_.bodies_[copy.body].anchors, location, callee);
}

void OldProgram::Builder::add_call(Name caller, Location location, Name callee) {
  if (function(caller).bodies.empty()) find_or_add_body(caller, 0);
  for (const uint32_t body : function(caller).bodies)
    append_call(program_.bodies_[body].anchors, location, callee);
}

void OldProgram::Builder::finish_body(ProfiledBody& body, const Build& old_build,
                                      const names::Order& order) {
  for (Anchor& anchor : body.anchors) anchor.is_profiled = true;
  const symbols::LocationTable* locations = old_build.locations(body.name);
  if (locations != nullptr && locations->checksum == body.checksum)
    std::ranges::move(anchors_of(*locations), std::back_inserter(body.anchors));
  normalize(body.anchors);
  Function& owner = function(body.name);
  owner.weight = llvm::SaturatingAdd(owner.weight, body.weight);
  for (Anchor& anchor : body.anchors) {
    sort_unique(anchor.callees, order);
    for (const Name callee : anchor.callees) {
      owner.callees.push_back(callee);
      if (program_.has(callee)) function(callee).callers.push_back(body.name);
    }
  }
}

OldProgram OldProgram::Builder::finish(const Build& old_build, const names::Order& order) && {
  for (ProfiledBody& body : program_.bodies_) finish_body(body, old_build, order);
  for (Function& function : program_.functions_) {
    sort_unique(function.callers, order);
    sort_unique(function.callees, order);
    std::ranges::sort(function.bodies, std::greater(), [&](uint32_t i) {
      return std::pair(program_.bodies_[i].weight, program_.bodies_[i].checksum);
    });
  }
  return std::move(program_);
}

}  // namespace profpipe::match
