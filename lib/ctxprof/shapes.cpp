#include "ctxprof/shapes.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <tuple>

namespace profpipe::ctxprof {
namespace {

auto first_place(const Shape& shape) {
  return std::tuple(shape.origin.input, shape.origin.line, shape.position);
}

std::string entries(uint64_t count) { return concat(count, count == 1 ? " entry" : " entries"); }

}  // namespace

void Shapes::add(uint64_t guid, const Shape& shape) {
  auto& shapes = by_guid_[guid];
  auto* known = std::ranges::lower_bound(shapes, shape.counters, {}, &Shape::counters);
  if (known == shapes.end() || known->counters != shape.counters) {
    shapes.insert(known, shape);
    return;
  }
  known->entries = llvm::SaturatingAdd(known->entries, shape.entries);
  known->last_input = std::max(known->last_input, shape.last_input);
  if (first_place(shape) < first_place(*known)) {
    known->origin = shape.origin;
    known->position = shape.position;
  }
}

void Shapes::add(const Forest& forest, uint64_t weight, Origin origin) {
  for (size_t i = 0; i < forest.size(); ++i) {
    const Node& node = forest[i];
    add(node.guid, {node.counters.size(), llvm::SaturatingMultiply(node.counters.front(), weight),
                    origin, i, origin.input});
  }
}

void Shapes::absorb(const Shapes& other) {
  for (const auto& [guid, shapes] : other.by_guid_) {
    for (const Shape& shape : shapes) add(guid, shape);
  }
}

std::vector<Conflict> Shapes::conflicts() const {
  std::vector<Conflict> conflicts;
  for (const auto& [guid, shapes] : by_guid_) {
    if (shapes.size() > 1) conflicts.push_back({guid, {shapes.begin(), shapes.end()}});
  }
  std::ranges::sort(conflicts, {}, &Conflict::guid);
  return conflicts;
}

std::string source_of(const Shape& shape, const std::vector<std::string>& inputs) {
  const Origin origin = shape.origin;
  return concat(inputs[origin.input], origin.line == 0 ? "" : concat(":", origin.line),
                shape.last_input == origin.input ? "" : ", last in " + inputs[shape.last_input]);
}

void report_conflicts(const std::vector<Conflict>& conflicts, stream::OnConflict rule,
                      const Labels& labels, const std::vector<std::string>& inputs,
                      const Warn& warn) {
  FewWarnings details(warn);
  for (const Conflict& conflict : conflicts) {
    std::string text = concat("GUID ", conflict.guid);
    if (const auto label = labels.find(conflict.guid); label != labels.end())
      text += concat(" (", excerpt(label->second.function), ")");
    for (const Shape& shape : conflict.shapes) {
      text += concat(&shape == &conflict.shapes.front() ? " has a conflict: " : " against ",
                     counted(shape.counters, "counter"), " (", entries(shape.entries), ", ",
                     source_of(shape, inputs), ")");
    }
    details(text);
  }
  details.finish("conflicts; weak-audit lists them all");
  if (rule == stream::OnConflict::kFail && !conflicts.empty())
    throw CheckFailed(counted(conflicts.size(), "GUID"), " with different numbers of counters");
}

void settle_conflicts(Forest& forest, const std::vector<Conflict>& conflicts,
                      stream::OnConflict rule, const Warn& warn) {
  if (conflicts.empty()) return;
  std::unordered_map<uint64_t, size_t> winners;
  for (const Conflict& conflict : conflicts) {
    winners[conflict.guid] = (rule == stream::OnConflict::kFirst
                                  ? std::ranges::min_element(conflict.shapes, {}, first_place)
                                  : std::ranges::max_element(conflict.shapes, {}, &Shape::entries))
                                 ->counters;
  }
  constexpr uint32_t kGone = kNoParent - 1;
  std::vector<uint32_t> places;
  Forest kept;
  uint64_t lost_entries = 0;
  for (Node& node : forest) {
    if (node.parent != kNoParent) node.parent = places[node.parent];
    const auto winner = winners.find(node.guid);
    if (node.parent == kGone ||
        (winner != winners.end() && winner->second != node.counters.size())) {
      places.push_back(kGone);
      lost_entries = llvm::SaturatingAdd(lost_entries, node.counters.front());
    } else {
      places.push_back(static_cast<uint32_t>(kept.size()));
      kept.push_back(std::move(node));
    }
  }
  warn(concat("the ", rule == stream::OnConflict::kFirst ? "first" : "heaviest", " shape stays in ",
              counted(conflicts.size(), "conflict"), "; set aside are ",
              counted(forest.size() - kept.size(), "context"), " with ", entries(lost_entries)));
  forest = std::move(kept);
}

}  // namespace profpipe::ctxprof
