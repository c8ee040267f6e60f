#include "remarks/set.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "remarks/records.h"

namespace profpipe::remarks {
namespace {

// A key consists of a head (file, line, column, function, pass, name, type, change) and one group
// for each argument (value, key, file, line, column). In these patterns, an 's' marks a field that
// is an index into the string table.
constexpr std::string_view kHeadFields = "s..sss..";
constexpr std::string_view kArgumentFields = "sss..";

constexpr size_t kFileIndex = 0;
constexpr size_t kFunctionIndex = 3;
constexpr uint32_t kNoFile = UINT32_MAX;

struct SortPrefix {
  std::array<uint32_t, 4> fields;  // The first four fields of the key.
  uint32_t entry;
};

bool is_string_at(size_t i) {
  return (i < kHeadFields.size()
              ? kHeadFields[i]
              : kArgumentFields[(i - kHeadFields.size()) % kArgumentFields.size()]) == 's';
}

}  // namespace

uint32_t Set::add_symbol(std::string_view name, std::string_view demangled) {
  const uint32_t number = strings_.add(name).number;
  if (demangled.empty()) return number;
  const uint32_t offered = strings_.add(demangled).number;
  uint32_t& kept = demangled_.try_emplace(number, offered).first->second;
  if (demangled < strings_[kept]) kept = offered;
  return number;
}

uint32_t Set::add_path(std::string_view path) {
  const auto [known, is_new] = normal_paths_.try_emplace(strings_.add(path).number);
  if (is_new)
    known->second = strings_.add(std::filesystem::path(path).lexically_normal().native()).number;
  return known->second;
}

void Set::add_location(const std::optional<SourceLocation>& location) {
  key_.push_back(location ? add_path(location->file) : kNoFile);
  key_.push_back(location ? location->line : 0);
  key_.push_back(location ? location->column : 0);
}

void Set::add(const Remark& remark) {
  key_.clear();
  add_location(remark.location);
  key_.append({add_symbol(remark.function, remark.demangled), strings_.add(remark.pass).number,
               strings_.add(remark.name).number, static_cast<uint32_t>(remark.type),
               static_cast<uint32_t>(remark.change)});
  for (const Argument& argument : remark.arguments) {
    key_.push_back(add_symbol(argument.value, argument.demangled));
    key_.push_back(strings_.add(argument.key).number);
    add_location(argument.location);
  }

  Key key = key_;
  const uint64_t hash =
      names::hash_of({reinterpret_cast<const char*>(key.data()), key_.size_in_bytes()});
  const auto known = index_.find(hash, [&](uint32_t i) { return entries_[i].key == key; });
  const uint32_t number = known.value_or(entries_.size());
  if (!known) {
    index_.insert(hash, number);
    entries_.push_back({key.copy(keys_)});
  }
  entries_[number].hotness = std::max(entries_[number].hotness, remark.hotness);
  for (Reason reason : remark.reasons) {
    reason.name = strings_[strings_.add(reason.name).number];
    if (reason.location) reason.location->file = strings_[add_path(reason.location->file)];
    reasons_[number].insert(reason);
  }
}

Set::Set(const std::vector<std::string>& paths,
         const std::function<void(const stream::Record&)>& visit_other) {
  Remark remark;
  for (const std::string& path : paths) {
    io::Input input(path);
    stream::Reader reader(input);
    reader.skip_repeats("remark");
    reader.for_each([&](const stream::Record& record) {
      if (read_record(record, remark)) {
        add(remark);
      } else if (visit_other) {
        visit_other(record);
      }
    });
  }
}

/// Equal strings have equal indexes, so at most one pair of strings has to be compared.
bool Set::comes_before(Key a, Key b) const {
  const auto [x, y] = std::ranges::mismatch(a, b);
  if (x == a.end() || y == b.end()) return a.size() < b.size();
  if (!is_string_at(x - a.begin())) return *x < *y;
  return *y != kNoFile && (*x == kNoFile || strings_[*x] < strings_[*y]);
}

void Set::expand(uint32_t number, Remark& remark) const {
  const Entry& entry = entries_[number];
  const uint32_t* next = entry.key.begin();
  const auto take_location = [&]() -> std::optional<SourceLocation> {
    const uint32_t* fields = std::exchange(next, next + 3);
    if (fields[0] == kNoFile) return std::nullopt;
    return SourceLocation{strings_[fields[0]], fields[1], fields[2]};
  };
  const auto take_symbol = [&](std::string_view& name, std::string_view& demangled) {
    if (const auto known = demangled_.find(*next); known != demangled_.end())
      demangled = strings_[known->second];
    name = strings_[*next++];
  };

  remark.clear();
  remark.location = take_location();
  take_symbol(remark.function, remark.demangled);
  remark.pass = strings_[*next++];
  remark.name = strings_[*next++];
  remark.type = static_cast<Type>(*next++);
  remark.change = static_cast<Change>(*next++);
  while (next != entry.key.end()) {
    Argument& argument = remark.arguments.emplace_back();
    take_symbol(argument.value, argument.demangled);
    argument.key = strings_[*next++];
    argument.location = take_location();
  }
  remark.hotness = entry.hotness;
  if (const auto reasons = reasons_.find(number); reasons != reasons_.end())
    remark.reasons.assign(reasons->second.begin(), reasons->second.end());
}

/// The source location and function distinguish most remarks. Sorting copies of those fields, with
/// strings replaced by their ranks, lets most comparisons avoid loading a key.
std::vector<uint32_t> Set::order() const {
  llvm::DenseMap<uint32_t, uint32_t> ranks;
  for (const Entry& entry : entries_) {
    if (entry.key[kFileIndex] != kNoFile) ranks.try_emplace(entry.key[kFileIndex]);
    ranks.try_emplace(entry.key[kFunctionIndex]);
  }
  auto ranked = llvm::to_vector(llvm::make_first_range(ranks));
  std::ranges::sort(ranked, {}, [&](uint32_t string) { return strings_[string]; });
  for (const auto& [rank, string] : llvm::enumerate(ranked)) ranks[string] = rank + 1;

  std::vector<SortPrefix> prefixes;
  prefixes.reserve(entries_.size());
  for (const auto& [number, entry] : llvm::enumerate(entries_)) {
    const Key key = entry.key;
    const uint32_t file = key[kFileIndex] == kNoFile ? 0 : ranks[key[kFileIndex]];
    prefixes.push_back(
        {{file, key[1], key[2], ranks[key[kFunctionIndex]]}, static_cast<uint32_t>(number)});
  }
  std::ranges::sort(prefixes, [&](const SortPrefix& a, const SortPrefix& b) {
    const auto order = a.fields <=> b.fields;
    return std::is_eq(order) ? comes_before(entries_[a.entry].key, entries_[b.entry].key)
                             : std::is_lt(order);
  });
  std::vector<uint32_t> numbers(prefixes.size());
  std::ranges::transform(prefixes, numbers.begin(), &SortPrefix::entry);
  return numbers;
}

void Set::for_each(const std::function<void(Remark&)>& visit) const {
  Remark remark;
  for (const uint32_t number : order()) {
    expand(number, remark);
    visit(remark);
  }
}

}  // namespace profpipe::remarks
