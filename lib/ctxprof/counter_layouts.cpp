#include "ctxprof/counter_layouts.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <tuple>

namespace profpipe::ctxprof {
namespace {

auto first_occurrence(const CounterLayout& layout) {
  return std::tuple(layout.origin.input, layout.origin.line, layout.position);
}

std::string entries(uint64_t count) { return concat(count, count == 1 ? " entry" : " entries"); }

}  // namespace

void CounterLayouts::add(uint64_t guid, const CounterLayout& layout) {
  auto& layouts = by_guid_[guid];
  auto* known = std::ranges::lower_bound(layouts, layout.counters, {}, &CounterLayout::counters);
  if (known == layouts.end() || known->counters != layout.counters) {
    layouts.insert(known, layout);
    return;
  }
  known->entries = llvm::SaturatingAdd(known->entries, layout.entries);
  known->last_input = std::max(known->last_input, layout.last_input);
  if (first_occurrence(layout) < first_occurrence(*known)) {
    known->origin = layout.origin;
    known->position = layout.position;
  }
}

void CounterLayouts::add(const Forest& forest, uint64_t weight, Origin origin) {
  for (size_t i = 0; i < forest.size(); ++i) {
    const Node& node = forest[i];
    add(node.guid, {node.counters.size(), llvm::SaturatingMultiply(node.counters.front(), weight),
                    origin, i, origin.input});
  }
}

void CounterLayouts::absorb(const CounterLayouts& other) {
  for (const auto& [guid, layouts] : other.by_guid_) {
    for (const CounterLayout& layout : layouts) add(guid, layout);
  }
}

std::vector<Conflict> CounterLayouts::conflicts() const {
  std::vector<Conflict> conflicts;
  for (const auto& [guid, layouts] : by_guid_) {
    if (layouts.size() > 1) conflicts.push_back({guid, {layouts.begin(), layouts.end()}});
  }
  std::ranges::sort(conflicts, {}, &Conflict::guid);
  return conflicts;
}

std::string source_of(const CounterLayout& layout, const std::vector<std::string>& inputs) {
  const Origin origin = layout.origin;
  return concat(inputs[origin.input], origin.line == 0 ? "" : concat(":", origin.line),
                layout.last_input == origin.input ? "" : ", last in " + inputs[layout.last_input]);
}

void report_conflicts(const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Labels& labels, const std::vector<std::string>& inputs,
                      const Warn& warn) {
  FewWarnings details(warn);
  for (const Conflict& conflict : conflicts) {
    std::string text = concat("GUID ", conflict.guid);
    if (const auto label = labels.find(conflict.guid); label != labels.end())
      text += concat(" (", excerpt(label->second.function), ")");
    for (const CounterLayout& layout : conflict.layouts) {
      text += concat(&layout == &conflict.layouts.front() ? " has a conflict: " : " against ",
                     counted(layout.counters, "counter"), " (", entries(layout.entries), ", ",
                     source_of(layout, inputs), ")");
    }
    details(text);
  }
  details.finish("conflicts; weak-audit lists them all");
  if (rule == kind::OnConflict::kFail && !conflicts.empty())
    throw CheckFailed(counted(conflicts.size(), "GUID"), " with different numbers of counters");
}

void settle_conflicts(Forest& forest, const std::vector<Conflict>& conflicts, kind::OnConflict rule,
                      const Warn& warn) {
  if (conflicts.empty()) return;
  std::unordered_map<uint64_t, size_t> winners;
  for (const Conflict& conflict : conflicts) {
    winners[conflict.guid] =
        (rule == kind::OnConflict::kFirst
             ? std::ranges::min_element(conflict.layouts, {}, first_occurrence)
             : std::ranges::max_element(conflict.layouts, {}, &CounterLayout::entries))
            ->counters;
  }
  constexpr uint32_t kDropped = kNoParent - 1;
  std::vector<uint32_t> new_indexes;
  Forest kept;
  uint64_t lost_entries = 0;
  for (Node& node : forest) {
    if (node.parent != kNoParent) node.parent = new_indexes[node.parent];
    const auto winner = winners.find(node.guid);
    if (node.parent == kDropped ||
        (winner != winners.end() && winner->second != node.counters.size())) {
      new_indexes.push_back(kDropped);
      lost_entries = llvm::SaturatingAdd(lost_entries, node.counters.front());
    } else {
      new_indexes.push_back(static_cast<uint32_t>(kept.size()));
      kept.push_back(std::move(node));
    }
  }
  warn(concat("the ", rule == kind::OnConflict::kFirst ? "first" : "heaviest", " shape stays in ",
              counted(conflicts.size(), "conflict"), "; set aside are ",
              counted(forest.size() - kept.size(), "context"), " with ", entries(lost_entries)));
  forest = std::move(kept);
}

}  // namespace profpipe::ctxprof
