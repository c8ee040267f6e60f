#include "names/pool.h"

#include <algorithm>
#include <numeric>

namespace profpipe::names {

Name Pool::add(uint64_t guid) {
  by_guid_.insert(guid, size());
  guids_.push_back(guid);
  texts_.emplace_back();
  return static_cast<Name>(size() - 1);
}

std::string_view Pool::keep(std::string_view text) {
  char* copy = storage_.Allocate<char>(text.size() + 1);
  return {copy, text.copy(copy, text.size())};
}

Pool::Entry Pool::intern(std::string_view text, uint64_t guid) {
  const std::scoped_lock lock(mutex_);
  const auto known = by_guid_.find(guid, [&](uint32_t i) {
    return guids_[i] == guid && (texts_[i].data() == nullptr || texts_[i] == text);
  });
  const Name name = known ? static_cast<Name>(*known) : add(guid);
  std::string_view& stored = texts_[index(name)];
  if (stored.data() == nullptr) stored = keep(text);
  return {name, stored, guid};
}

void Pool::offer_demangled(Name name, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  demangled_.resize(size());
  std::string_view& stored = demangled_[index(name)];
  if (!text.empty() && (stored.empty() || text < stored)) stored = keep(text);
}

Name Pool::intern_guid(uint64_t guid) {
  const std::scoped_lock lock(mutex_);
  const auto known = by_guid_.find(guid, [&](uint32_t i) { return guids_[i] == guid; });
  return known ? static_cast<Name>(*known) : add(guid);
}

uint64_t Pool::locked_guid(Name name) {
  const std::scoped_lock lock(mutex_);
  return guid(name);
}

Name Pool::find(uint64_t guid) const {
  const auto known = by_guid_.find(
      guid, [&](uint32_t i) { return guids_[i] == guid && texts_[i].data() != nullptr; });
  return known ? static_cast<Name>(*known) : Name::kNone;
}

std::string Pool::label(Name name) const {
  return has_text(name) ? std::string(text(name)) : std::to_string(guid(name));
}

uint64_t GuidCache::operator()(std::string_view text) {
  constexpr size_t kMostBytes = size_t{4} << 20;
  if (const std::optional<uint32_t> known = texts_.find(text)) return guids_[*known];
  if (texts_.bytes() > kMostBytes) return guid_of(text);
  texts_.add(text);
  return guids_.emplace_back(guid_of(text));
}

const Pool::Entry& Interner::learn(std::string_view text, uint64_t hash) {
  by_text_.insert(hash, entries_.size());
  return entries_.emplace_back(
      pool_.intern(text, guids_ != nullptr ? (*guids_)(text) : guid_of(text)));
}

Order::Order(const Pool& pool) : ranks_(pool.size()) {
  std::vector<Name> names;
  names.reserve(pool.size());
  for (uint32_t i = 0; i < pool.size(); ++i) names.push_back(static_cast<Name>(i));
  const auto named = std::ranges::partition(names, [&](Name name) { return !pool.has_text(name); });
  std::ranges::sort(names.begin(), named.begin(), {}, [&](Name name) { return pool.guid(name); });
  std::ranges::sort(named, {}, [&](Name name) { return pool.text(name); });
  for (uint32_t rank = 0; rank < names.size(); ++rank) ranks_[index(names[rank])] = rank;
}

}  // namespace profpipe::names
