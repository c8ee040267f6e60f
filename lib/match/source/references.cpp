#include "match/source/references.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include <set>

#include "match/source/changes.h"
#include "match/source/definitions.h"
#include "match/source/text_alignment.h"

namespace profpipe::match {
namespace {

using Functions = llvm::SmallSetVector<const Build::Function*, 4>;

class ReferenceFinder {
 public:
  explicit ReferenceFinder(const MatchState& state) : state_(state) {
    for (const Build::Function& function : state.build.functions()) {
      if (function.prototype == 0) continue;
      const auto [entry, is_first] =
          functions_.try_emplace(state.tokenizer.base_name(function.name), &function);
      if (!is_first) entry->second = nullptr;
    }
  }

  void add(const source::FileDiff& file) {
    // A run of changes is identified by its first old line.
    std::map<uint32_t, std::pair<Functions, Functions>> runs;
    for (const uint32_t line : file.after.changed_lines())
      add_references(*file.after[line].text, runs[file.after[line].other].second);
    for (auto& [first, run] : runs) {
      for (uint32_t line = first; file.before[line].is_changed; ++line)
        add_references(*file.before[line].text, run.first);
      add_run(run.first, run.second);
    }
  }

  ReferenceChanges finish() && {
    for (const Build::Function& function : state_.build.functions()) {
      for (const symbols::Site& site : function.locations.sites) added_.erase(site.callee);
    }
    std::map<uint16_t, std::vector<Name>> by_prototype;
    for (const Name name : added_) by_prototype[state_.build.find(name)->prototype].push_back(name);
    for (const auto& [prototype, names] : by_prototype) {
      if (names.size() == 1) changes_.additions.emplace(prototype, names.front());
    }
    return std::move(changes_);
  }

 private:
  void add_references(std::string_view line, Functions& found) const {
    for (const std::string_view name : names_used_as_values(line)) {
      if (const Build::Function* function = functions_.lookup(name)) found.insert(function);
    }
  }

  /// Pairs the removed and the added references of each type in their order.
  void add_run(const Functions& removed, const Functions& added) {
    std::multimap<uint16_t, Name> vacated;
    for (const Build::Function* function : removed) {
      if (!added.contains(function)) vacated.emplace(function->prototype, function->name);
    }
    for (const Build::Function* function : added) {
      if (removed.contains(function)) continue;
      if (state_.is_new(function->name)) added_.insert(function->name);
      const auto old = vacated.lower_bound(function->prototype);
      if (old == vacated.end() || old->first != function->prototype) continue;
      changes_.replacements[old->second].push_back(function->name);
      vacated.erase(old);
    }
  }

  const MatchState& state_;
  llvm::StringMap<const Build::Function*> functions_;  // Null for a base name that several have.
  std::set<Name> added_;
  ReferenceChanges changes_;
};

}  // namespace

ReferenceChanges find_reference_changes(const MatchState& state) {
  if (state.changes == nullptr) return {};
  ReferenceFinder finder(state);
  for (const source::FileDiff& file : state.changes->diff().files) finder.add(file);
  return std::move(finder).finish();
}

}  // namespace profpipe::match
