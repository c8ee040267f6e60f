#include "remarks/set.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <tuple>

#include "remarks/records.h"

namespace profpipe::remarks {
namespace {

bool comes_before(const Remark& a, const Remark& b) {
  const auto head = [](const Remark& r) {
    return std::tie(r.place, r.function, r.pass, r.name, r.type, r.change);
  };
  if (const auto order = head(a) <=> head(b); std::is_neq(order)) return std::is_lt(order);
  const auto fields = [](const Argument& argument) {
    return std::tie(argument.value, argument.key, argument.place);
  };
  return std::ranges::lexicographical_compare(a.arguments, b.arguments, {}, fields, fields);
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

void Set::add_place(const std::optional<Place>& place) {
  key_.push_back(place ? add_path(place->file) : kNone);
  if (place) key_.insert(key_.end(), {place->line, place->column});
}

void Set::add(const Remark& remark) {
  key_ = {static_cast<uint32_t>(remark.type), static_cast<uint32_t>(remark.change),
          strings_.add(remark.pass).number, strings_.add(remark.name).number,
          add_symbol(remark.function, remark.demangled)};
  add_place(remark.place);
  key_.push_back(static_cast<uint32_t>(remark.arguments.size()));
  for (const Argument& argument : remark.arguments) {
    key_.push_back(strings_.add(argument.key).number);
    key_.push_back(add_symbol(argument.value, argument.demangled));
    add_place(argument.place);
  }
  const uint32_t number =
      keys_.add({reinterpret_cast<const char*>(key_.data()), key_.size() * sizeof(uint32_t)})
          .number;
  hotness_.resize(keys_.size());
  hotness_[number] = std::max(hotness_[number], remark.hotness);
  for (Reason reason : remark.reasons) {
    reason.name = strings_[strings_.add(reason.name).number];
    if (reason.place) reason.place->file = strings_[add_path(reason.place->file)];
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

Remark Set::remark(uint32_t number) const {
  std::string_view key = keys_[number];
  const auto next = [&] {
    uint32_t value = 0;
    std::memcpy(&value, key.data(), sizeof value);
    key.remove_prefix(sizeof value);
    return value;
  };
  const auto next_place = [&]() -> std::optional<Place> {
    const uint32_t file = next();
    if (file == kNone) return std::nullopt;
    return Place{strings_[file], next(), next()};
  };
  const auto next_symbol = [&](std::string_view& name, std::string_view& demangled) {
    const uint32_t symbol = next();
    name = strings_[symbol];
    if (const auto known = demangled_.find(symbol); known != demangled_.end())
      demangled = strings_[known->second];
  };

  Remark remark;
  remark.type = static_cast<Type>(next());
  remark.change = static_cast<Change>(next());
  remark.pass = strings_[next()];
  remark.name = strings_[next()];
  next_symbol(remark.function, remark.demangled);
  remark.place = next_place();
  remark.arguments.reserve(next());
  while (!key.empty()) {
    Argument& argument = remark.arguments.emplace_back();
    argument.key = strings_[next()];
    next_symbol(argument.value, argument.demangled);
    argument.place = next_place();
  }
  remark.hotness = hotness_[number];
  if (const auto reasons = reasons_.find(number); reasons != reasons_.end())
    remark.reasons.assign(reasons->second.begin(), reasons->second.end());
  return remark;
}

std::vector<Remark> Set::sorted() const {
  std::vector<Remark> remarks;
  remarks.reserve(keys_.size());
  for (uint32_t number = 0; number < keys_.size(); ++number) remarks.push_back(remark(number));
  std::ranges::sort(remarks, comes_before);
  return remarks;
}

}  // namespace profpipe::remarks
