#include "match/namesakes.h"

#include <algorithm>

namespace profpipe::match {
namespace {

constexpr size_t kSmallGroup = 48;
constexpr size_t kMostOffered = 12;
constexpr size_t kMostScanned = 256;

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
    : programs_(programs) {
  for (const Name name : candidates) groups_[programs.lexicon.base(name)].members.push_back(name);
}

const Looks& Namesakes::looks(Name name) {
  const auto known = looks_.find(name);
  return known != looks_.end()
             ? known->second
             : looks_.emplace(name, Looks(programs_.lexicon.form(name))).first->second;
}

/// The first two are for the whole name, with and without its signature.
std::vector<uint32_t> Namesakes::keys_of(const Looks& looks) {
  std::vector<uint32_t> keys;
  for (const uint64_t hash : {looks.whole_hash, looks.name_hash, looks.arguments_hash})
    keys.push_back(static_cast<uint32_t>(hash));
  for (const Features* features : {&looks.scope, &looks.arguments, &looks.signature}) {
    std::ranges::copy_if(*features, std::back_inserter(keys), is_single_token);
  }
  return keys;
}

void Namesakes::index(Group& group) {
  for (const Name member : group.members) {
    for (const uint32_t key : keys_of(Looks(programs_.lexicon.form(member))))
      group.postings.emplace_back(key, member);
  }
  std::ranges::stable_sort(group.postings, {}, &std::pair<uint32_t, Name>::first);
}

void Namesakes::find(const Looks& looks, std::vector<Name>& found) {
  const auto place = groups_.find(looks.base);
  if (place == groups_.end()) return;
  Group& group = place->second;
  const auto is_free = [&](Name name) { return !programs_.pairs.is_taken(name); };
  if (group.members.size() <= kSmallGroup) {
    std::ranges::copy_if(group.members, std::back_inserter(found), is_free);
    return;
  }

  if (group.postings.empty()) index(group);
  std::vector<std::span<const std::pair<uint32_t, Name>>> lists;
  for (const uint32_t key : keys_of(looks))
    lists.emplace_back(
        std::ranges::equal_range(group.postings, key, {}, &std::pair<uint32_t, Name>::first));
  std::ranges::stable_sort(lists.begin() + 3, lists.end(), {},
                           [](const auto& list) { return list.size(); });

  const size_t start = found.size();
  for (size_t i = 0; i < lists.size(); ++i) {
    if (i == 2 && found.size() > start) return;
    for (const auto& [key, name] : lists[i].first(std::min(lists[i].size(), kMostScanned))) {
      if (found.size() - start == kMostOffered * (i < 3 ? 1 : 2)) break;
      if (is_free(name) && std::find(found.begin() + start, found.end(), name) == found.end())
        found.push_back(name);
    }
  }
}

}  // namespace profpipe::match
