#include "match/instr/succession.h"

#include <algorithm>
#include <set>

#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

template <typename Map>
const typename Map::mapped_type& value_or_empty(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type empty;
  const auto found = map.find(key);
  return found == map.end() ? empty : found->second;
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

Succession::Succession(const MatchState& state, const std::vector<ProfiledFunction>& functions,
                       const symbols::Layouts& layouts)
    : state_(state) {
  for (const ProfiledFunction& function : functions)
    old_files_[function.name.symbol].push_back(function.name.file);
  for (const Layout* layout : layouts.sorted())
    new_files_[layout->name.symbol].push_back(layout->name.file);
  for (auto* files : {&old_files_, &new_files_}) {
    for (auto& [symbol, list] : *files) sort_unique(list);
  }
  learn_files(functions);

  for (const ProfiledFunction& function : functions) {
    std::vector<PgoSymbol>& successors = successors_[function.name];
    successors.clear();
    for (const Name symbol : state.pairs.successors(function.name.symbol)) {
      const std::optional<PgoSymbol> to = choose(function.name, symbol);
      if (!to) continue;
      successors.push_back(*to);
      predecessors_[*to].push_back(&function);
    }
  }
  for (auto& [name, list] : predecessors_) {
    std::ranges::stable_sort(list, std::greater(),
                             [](const ProfiledFunction* old) { return old->record->total(); });
  }
}

/// A file that is gone has become the one that now has most of its unmistakable local functions,
/// or else the only new file with its base name.
void Succession::learn_files(const std::vector<ProfiledFunction>& functions) {
  std::set<Name> current;
  std::map<std::string_view, std::set<Name>> by_base_name;
  for (const auto& [symbol, files] : new_files_) current.insert(files.begin(), files.end());
  current.erase(Name::kNone);
  for (const Name file : current) by_base_name[base_name(state_.pool.text(file))].insert(file);

  std::map<Name, std::map<Name, size_t>> votes;
  for (const ProfiledFunction& function : functions) {
    const auto [symbol, file] = function.name;
    if (file == Name::kNone || current.contains(file)) continue;
    std::map<Name, size_t>& ballot = votes[file];
    const std::vector<Name>& files = value_or_empty(new_files_, state_.pairs.target(symbol));
    if (old_files_[symbol].size() == 1 && files.size() == 1 && files.front() != Name::kNone)
      ++ballot[files.front()];
  }
  for (const auto& [file, ballot] : votes) {
    const std::set<Name>& namesakes = by_base_name[base_name(state_.pool.text(file))];
    if (!ballot.empty()) {
      const auto standing = [&](const auto& entry) {
        return std::pair(entry.second, state_.order.rank(entry.first));
      };
      renamed_files_[file] = std::ranges::max_element(ballot, {}, standing)->first;
    } else if (namesakes.size() == 1) {
      renamed_files_[file] = *namesakes.begin();
    }
  }
}

Name Succession::renamed_file(Name file) const {
  const auto found = renamed_files_.find(file);
  return found == renamed_files_.end() ? file : found->second;
}

/// Chooses among the new functions of one symbol. A function may also move to another file or
/// change its linkage, which is followed if it has no namesake in either build.
std::optional<PgoSymbol> Succession::choose(PgoSymbol from, Name symbol) const {
  const std::vector<Name>& files = value_or_empty(new_files_, symbol);
  const Name expected = renamed_file(from.file);
  if (std::ranges::binary_search(files, expected)) return PgoSymbol{symbol, expected};
  if (files.size() == 1 && value_or_empty(old_files_, from.symbol).size() <= 1)
    return PgoSymbol{symbol, files.front()};
  return std::nullopt;
}

const Succession::Functions& Succession::predecessors(PgoSymbol name) const {
  return value_or_empty(predecessors_, name);
}

const std::vector<PgoSymbol>& Succession::successors(PgoSymbol name) const {
  return value_or_empty(successors_, name);
}

PgoSymbol Succession::renamed(PgoSymbol name) const {
  const Name symbol = state_.pairs.renamed(name.symbol);
  return choose(name, symbol).value_or(PgoSymbol{symbol, renamed_file(name.file)});
}

}  // namespace profpipe::match
