#include "remarks/set.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>

#include <algorithm>
#include <array>

#include "remarks/records.h"
#include "source/path.h"

namespace profpipe::remarks {
namespace {

// A key starts with a head (file, line, column, function, pass, name, type, change), and an
// argument is (value, key, file, line, column). In these patterns, an 's' marks a field that is an
// index into the string table.
constexpr std::string_view kHeadFields = "s..sss..";
constexpr std::string_view kArgumentFields = "sss..";

constexpr size_t kFileIndex = 0;
constexpr size_t kFunctionIndex = 3;
constexpr uint32_t kNoFile = UINT32_MAX;

struct SortPrefix {
  std::array<uint32_t, 4> fields;  // The first four fields of the key.
  uint32_t entry;
};

}  // namespace

uint32_t Set::add_symbol(std::string_view name, std::string_view demangled) {
  const uint32_t number = strings_.add(name).number;
  if (demangled.empty()) return number;
  const uint32_t offered = strings_.add(demangled).number;
  uint32_t& kept = demangled_.try_emplace(number, offered).first->second;
  if (demangled < strings_[kept]) kept = offered;
  return number;
}

uint32_t Set::add_file(const SourceLocation& location) {
  const auto add = [&](llvm::StringRef file) {
    if (location.path.empty()) return strings_.add(file).number;
    return strings_.add(llvm::SmallString<256>({file, {"\0", 1}, location.path}).str()).number;
  };
  const auto [known, is_new] = normal_files_.try_emplace(add(location.file));
  if (is_new) {
    const std::string normal = source::without_dots(location.file);
    known->second = add(normal);
    name_sizes_[known->second] = normal.size();
  }
  return known->second;
}

SourceLocation Set::location_at(uint32_t file, uint32_t line, uint32_t column) const {
  const llvm::StringRef text = strings_[file];
  const uint32_t size = name_sizes_.lookup(file);
  return {text.take_front(size), line, column, text.substr(size + 1)};
}

std::vector<SourceLocation> Set::files() const {
  std::vector<SourceLocation> files;
  for (const auto& [file, size] : name_sizes_) files.push_back(location_at(file, 0, 0));
  return files;
}

std::array<uint32_t, 3> Set::add_location(const std::optional<SourceLocation>& location) {
  if (!location) return {kNoFile, 0, 0};
  return {add_file(*location), location->line, location->column};
}

uint32_t Set::add_message(const std::vector<Argument>& arguments) {
  llvm::SmallVector<uint32_t, 64> numbers;
  for (const Argument& argument : arguments) {
    const auto [file, line, column] = add_location(argument.location);
    numbers.push_back(arguments_.add({add_symbol(argument.value, argument.demangled),
                                      strings_.add(argument.key).number, file, line, column}));
  }
  return messages_.add(numbers);
}

void Set::add(const Remark& remark) {
  const auto [file, line, column] = add_location(remark.location);
  const Key key = {file,
                   line,
                   column,
                   add_symbol(remark.function, remark.demangled),
                   strings_.add(remark.pass).number,
                   strings_.add(remark.name).number,
                   static_cast<uint32_t>(remark.type),
                   static_cast<uint32_t>(remark.change),
                   add_message(remark.arguments)};
  const uint64_t hash = SequenceTable::hash_of(key);
  const auto known = index_.find(hash, [&](uint32_t i) { return entries_[i].key == key; });
  const uint32_t number = known.value_or(entries_.size());
  if (!known) {
    index_.insert(hash, number);
    entries_.push_back({key});
  }
  Entry& entry = entries_[number];
  entry.has_hotness |= remark.hotness.has_value();
  entry.hotness = std::max(entry.hotness, remark.hotness.value_or(0));
  for (Reason reason : remark.reasons) {
    reason.name = strings_[strings_.add(reason.name).number];
    if (const auto at = reason.location)
      reason.location = location_at(add_file(*at), at->line, at->column);
    reasons_[number].insert(reason);
  }
}

void Set::seal() {
  index_ = {};
  arguments_.seal();
  messages_.seal();
}

Set::Set(const std::vector<std::string>& paths, unsigned threads,
         const stream::Visit& visit_other) {
  Remark remark;
  for (const std::string& path : paths) {
    io::Input input(path);
    stream::Reader reader(input, threads);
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

/// Compares the fields that `pattern` describes. Equal strings have equal indexes, so at most one
/// pair of strings has to be compared.
std::strong_ordering Set::compare(SequenceTable::Sequence a, SequenceTable::Sequence b,
                                  std::string_view pattern) const {
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (a[i] == b[i]) continue;
    if (pattern[i] != 's') return a[i] <=> b[i];
    if (a[i] == kNoFile || b[i] == kNoFile) return b[i] <=> a[i];
    return strings_[a[i]] <=> strings_[b[i]];
  }
  return std::strong_ordering::equal;
}

bool Set::comes_before(const Key& a, const Key& b) const {
  if (const auto order = compare(a, b, kHeadFields); std::is_neq(order)) return std::is_lt(order);
  return std::ranges::lexicographical_compare(
      messages_[a.back()], messages_[b.back()], [&](uint32_t x, uint32_t y) {
        return x != y && std::is_lt(compare(arguments_[x], arguments_[y], kArgumentFields));
      });
}

void Set::expand(uint32_t number, Remark& remark, bool with_arguments) const {
  const Entry& entry = entries_[number];
  const uint32_t* next = entry.key.data();
  const auto take_location = [&]() -> std::optional<SourceLocation> {
    const uint32_t* fields = std::exchange(next, next + 3);
    if (fields[0] == kNoFile) return std::nullopt;
    return location_at(fields[0], fields[1], fields[2]);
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
  for (const uint32_t argument_number :
       with_arguments ? messages_[entry.key.back()] : SequenceTable::Sequence()) {
    next = arguments_[argument_number].data();
    Argument& argument = remark.arguments.emplace_back();
    take_symbol(argument.value, argument.demangled);
    argument.key = strings_[*next++];
    argument.location = take_location();
  }
  if (entry.has_hotness) remark.hotness = entry.hotness;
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
    const Key& key = entry.key;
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
