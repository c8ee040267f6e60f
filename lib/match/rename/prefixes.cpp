#include "match/rename/prefixes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <map>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

using names::Name;

constexpr const auto& kPrefixes = kRenameTuning.prefixes;

bool starts_mangled_name(std::string_view text) {
  return text.starts_with("_Z") || text.starts_with("_R");
}

/// Visits the length of each possible prefix: nothing, or the text up to a separator or up to a
/// mangled name. No prefix ends inside a mangled name.
void for_each_prefix(std::string_view name, const auto& visit) {
  for (size_t length = 0; length < std::min(name.size(), kPrefixes.max_length + 1); ++length) {
    const bool is_mangled = starts_mangled_name(name.substr(length));
    if (length == 0 || is_mangled || name[length - 1] == '_' || name[length - 1] == '$')
      visit(length);
    if (is_mangled) return;
  }
}

}  // namespace

std::vector<PrefixRule> find_prefix_rules(std::span<const Name> old_names,
                                          std::span<const Name> new_names,
                                          const names::Pool& pool) {
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<Name, 1>> by_rest;
  llvm::DenseMap<llvm::StringRef, size_t> names_with_prefix;
  for (const Name name : old_names) {
    const std::string_view text = pool.text(name);
    for_each_prefix(text, [&](size_t length) {
      by_rest[text.substr(length)].push_back(name);
      ++names_with_prefix[text.substr(0, length)];
    });
  }

  std::map<std::pair<std::string_view, std::string_view>, PrefixRule> votes;
  for (const Name name : new_names) {
    const std::string_view text = pool.text(name);
    for_each_prefix(text, [&](size_t length) {
      const auto found = by_rest.find(text.substr(length));
      if (found == by_rest.end() || found->second.size() > kPrefixes.max_namesakes) return;
      for (const Name old_name : found->second) {
        const std::string_view old_text = pool.text(old_name);
        const std::string_view from = old_text.substr(0, old_text.size() - found->first.size());
        const std::string_view to = text.substr(0, length);
        votes.try_emplace({from, to}, PrefixRule{from, to, {}})
            .first->second.pairs.emplace_back(old_name, name);
      }
    });
  }

  std::vector<PrefixRule> rules;
  for (auto& [prefixes, rule] : votes) {
    const bool has_majority = 2 * rule.pairs.size() > names_with_prefix.lookup(rule.from);
    const bool has_many = rule.pairs.size() >= kPrefixes.many_pairs;
    // Unrelated modules have functions such as "a_init" and "b_init", so replacing needs more.
    const bool replaces = !rule.from.empty() && !rule.to.empty();
    if (replaces ? has_majority && has_many
                 : has_many || (has_majority && rule.pairs.size() >= kPrefixes.min_pairs))
      rules.push_back(std::move(rule));
  }
  std::ranges::stable_sort(rules, std::greater(),
                           [](const PrefixRule& rule) { return rule.pairs.size(); });
  return rules;
}

}  // namespace profpipe::match
