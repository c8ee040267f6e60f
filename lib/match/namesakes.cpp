#include "match/namesakes.h"

#include <algorithm>

namespace profpipe::match {
namespace {

constexpr size_t kSmallGroup = 32;
constexpr size_t kMostOffered = 8;
constexpr size_t kMostScanned = 128;

}  // namespace

Looks::Looks(const Form& form) {
  Tokens path = form.path();
  const Tokens argument_tokens = form.arguments();
  base = path.back();
  path.pop_back();
  inner_scope = path.empty() ? kNoToken : path.back();
  name_hash = hash_of(form.name);
  signature_hash = hash_of(form.signature);
  whole_hash = mix(name_hash, signature_hash);
  arguments_hash = hash_of(argument_tokens);
  scope = features_of(path);
  arguments = features_of(argument_tokens);
  signature = features_of(form.signature);
}

Namesakes::Namesakes(Programs& programs, const std::vector<Name>& candidates)
    : programs_(programs), looks_(programs.pool.size()) {
  for (const Name name : candidates) groups_[programs.lexicon.base(name)].members.push_back(name);
}

const Looks& Namesakes::looks(Name name) {
  std::unique_ptr<Looks>& known = looks_[names::index(name)];
  if (!known) known = std::make_unique<Looks>(programs_.lexicon.form(name));
  return *known;
}

std::vector<uint32_t> Namesakes::keys_of(const Looks& looks) {
  std::vector<uint32_t> keys;
  for (const uint64_t hash : {looks.whole_hash, looks.name_hash, looks.arguments_hash})
    keys.push_back(static_cast<uint32_t>(hash));
  for (const Features* features : {&looks.scope, &looks.arguments, &looks.signature}) {
    std::ranges::copy_if(*features, std::back_inserter(keys), is_single_token);
  }
  keys.push_back(kNoToken);  // Which all share.
  return keys;
}

void Namesakes::index(Group& group) {
  for (const Name member : group.members) {
    for (const uint32_t key : keys_of(Looks(programs_.lexicon.form(member))))
      group.postings.emplace_back(key, member);
  }
  std::ranges::stable_sort(group.postings, {}, &std::pair<uint32_t, Name>::first);
}

bool Namesakes::find(const Looks& looks, std::vector<Name>& found) {
  const auto place = groups_.find(looks.base);
  if (place == groups_.end()) return true;
  Group& group = place->second;
  const auto is_free = [&](Name name) { return !programs_.pairs.is_taken(name); };
  if (group.members.size() <= kSmallGroup) {
    std::ranges::copy_if(group.members, std::back_inserter(found), is_free);
    return true;
  }

  if (group.postings.empty()) index(group);
  using List = std::span<const std::pair<uint32_t, Name>>;
  std::vector<List> lists;
  for (const uint32_t key : keys_of(looks)) {
    const List list =
        std::ranges::equal_range(group.postings, key, {}, &std::pair<uint32_t, Name>::first);
    if (!list.empty()) lists.push_back(list);
  }
  std::ranges::stable_sort(lists, {}, &List::size);

  const size_t start = found.size();
  for (const List list : lists) {
    const size_t count = found.size() - start;
    const bool is_short = list.size() <= kMostScanned;
    if (count >= kMostOffered || (count > 0 && list.size() > kSmallGroup)) break;
    for (const auto& [key, name] : list.first(is_short ? list.size() : kMostScanned)) {
      if (is_free(name) && (is_short || found.size() - start < kMostOffered)) found.push_back(name);
    }
    if (!is_short) return false;
  }
  return true;
}

}  // namespace profpipe::match
