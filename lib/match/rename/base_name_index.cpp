#include "match/rename/base_name_index.h"

#include <algorithm>

#include "match/rename/tuning.h"
#include "support/parallel.h"
#include "support/sort_unique.h"

namespace profpipe::match {

constexpr const auto& kIndex = kRenameTuning.index;

NameFeatures::NameFeatures(const TokenizedName& tokenized) {
  Tokens path = tokenized.path();
  const Tokens argument_tokens = tokenized.arguments();
  base = path.back();
  path.pop_back();
  inner_scope = path.empty() ? kNoToken : path.back();
  name_hash = hash_of(tokenized.name);
  signature_hash = hash_of(tokenized.signature);
  whole_hash = mix(name_hash, signature_hash);
  arguments_hash = hash_of(argument_tokens);
  scope = features_of(path);
  arguments = features_of(argument_tokens);
  signature = features_of(tokenized.signature);
  uint32_t depth = 0;
  for (const Token token : argument_tokens) {
    depth += token == kOpen ? 1 : token == kClose ? -1 : 0;
    if (token > kComma) nested_arguments.push_back(static_cast<uint32_t>(token) + depth);
  }
  sort_unique(nested_arguments);
}

BaseNameIndex::BaseNameIndex(const MatchState& state, const std::vector<Name>& functions)
    : state_(state), features_(state.pool.size()), has_features_(state.pool.size()) {
  for_each_index(functions.size(), state.threads,
                 [&](size_t i, unsigned) { state.tokenizer.base(functions[i]); });
  for (const Name name : functions) groups_[state.tokenizer.base(name)].members.push_back(name);
}

const NameFeatures& BaseNameIndex::features(Name name) {
  std::unique_ptr<NameFeatures>& known = features_[names::index(name)];
  std::call_once(has_features_[names::index(name)],
                 [&] { known = std::make_unique<NameFeatures>(state_.tokenizer.tokenize(name)); });
  return *known;
}

std::vector<uint32_t> BaseNameIndex::keys_of(const NameFeatures& features) {
  std::vector<uint32_t> keys;
  for (const uint64_t hash : {features.whole_hash, features.name_hash, features.arguments_hash})
    keys.push_back(static_cast<uint32_t>(hash));
  for (const FeatureSet* set : {&features.scope, &features.arguments, &features.signature}) {
    std::ranges::copy_if(*set, std::back_inserter(keys), is_single_token);
  }
  keys.push_back(UINT32_MAX);  // Every member has this key, so a search never comes back empty.
  return keys;
}

void BaseNameIndex::index(Group& group) {
  for (const Name member : group.members) {
    for (const uint32_t key : keys_of(NameFeatures(state_.tokenizer.tokenize(member))))
      group.postings.emplace_back(key, member);
  }
  std::ranges::stable_sort(group.postings, {}, &std::pair<uint32_t, Name>::first);
}

bool BaseNameIndex::find(const NameFeatures& features, std::vector<Name>& found) {
  const auto entry = groups_.find(features.base);
  if (entry == groups_.end()) return true;
  Group& group = entry->second;
  const auto is_free = [&](Name name) { return !state_.pairs.is_taken(name); };
  if (group.members.size() <= kIndex.small_group) {
    std::ranges::copy_if(group.members, std::back_inserter(found), is_free);
    return true;
  }

  std::call_once(group.is_indexed, [&] { index(group); });
  using List = std::span<const std::pair<uint32_t, Name>>;
  std::vector<List> lists;
  for (const uint32_t key : keys_of(features)) {
    const List list =
        std::ranges::equal_range(group.postings, key, {}, &std::pair<uint32_t, Name>::first);
    if (!list.empty()) lists.push_back(list);
  }
  std::ranges::stable_sort(lists, {}, &List::size);

  const size_t start = found.size();
  for (const List list : lists) {
    const size_t count = found.size() - start;
    const bool is_short = list.size() <= kIndex.max_scanned;
    if (count >= kIndex.max_results || (count > 0 && list.size() > kIndex.small_group)) break;
    for (const auto& [key, name] : list.first(is_short ? list.size() : kIndex.max_scanned)) {
      if (is_free(name) && (is_short || found.size() - start < kIndex.max_results))
        found.push_back(name);
    }
    if (!is_short) return false;
  }
  return true;
}

}  // namespace profpipe::match
