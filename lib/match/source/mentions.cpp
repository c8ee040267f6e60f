#include "match/source/mentions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

#include "match/rename/tuning.h"
#include "match/source/definitions.h"
#include "match/source/text_alignment.h"
#include "support/sort_unique.h"

namespace profpipe::match {

Mentions::Mentions(const source::Diff& diff) {
  uint32_t runs = 0;
  for (const source::FileDiff& file : diff.files) {
    // A run of changes is identified by its first old line.
    std::map<uint32_t, uint32_t> numbers;
    const auto number_of = [&](uint32_t first) {
      return numbers.try_emplace(first, runs + numbers.size()).first->second;
    };
    uint32_t first = 0;
    for (const uint32_t line : file.before.changed_lines()) {
      if (!file.before[line - 1].is_changed) first = line;
      add(*file.before[line].text, number_of(first), removed_);
    }
    for (const uint32_t line : file.after.changed_lines())
      add(*file.after[line].text, number_of(file.after[line].other), added_);
    runs += numbers.size();
  }
  for (auto& entry : added_) sort_unique(entry.second);
}

void Mentions::add(std::string_view line, uint32_t run, Index& index) {
  for (const std::string_view identifier : identifiers_of(code_of(line))) {
    auto& runs = index[identifier];
    if (runs.empty() || runs.back() != run) runs.push_back(run);
  }
}

Mentions::Overlap Mentions::compare(std::string_view from, std::string_view to) const {
  const auto removed = removed_.find(from);
  const auto added = added_.find(to);
  if (removed == removed_.end() || removed->second.size() == 1) return {};
  if (added == added_.end()) return {.share = 0};
  llvm::ArrayRef<uint32_t> fewer = removed->second;
  llvm::ArrayRef<uint32_t> more = added->second;
  if (fewer.size() > more.size()) std::swap(fewer, more);
  if (fewer.size() > kRenameTuning.structure.max_compared) return {};
  const size_t shared =
      llvm::count_if(fewer, [&](uint32_t run) { return std::ranges::binary_search(more, run); });
  return {2 * static_cast<float>(shared) / static_cast<float>(fewer.size() + more.size()), shared};
}

}  // namespace profpipe::match
