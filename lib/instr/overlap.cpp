#include "instr/overlap.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <map>
#include <set>

#include "instr/pgo_name.h"
#include "names/demangle/demangler.h"
#include "names/rust_paths.h"
#include "support/text.h"

namespace profpipe::instr {
namespace {

constexpr std::array<std::string_view, 3> kValueKeys = {"call_targets", "memop_sizes", "vtables"};
constexpr std::array<std::string_view, 3> kValueNouns = {"call targets", "memory sizes", "vtables"};

void grow(uint64_t& sum, uint64_t count) { sum = llvm::SaturatingAdd(sum, count); }

double share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string percentage(double share) { return llvm::formatv("{0:F3}", 100 * share); }

void add_lesser_share(Overlap::Measure& measure, uint64_t before, uint64_t after) {
  measure.overlap += std::min(share(before, measure.before), share(after, measure.after));
}

void add_pair(Overlap& result, const Record& before, const Record& after) {
  ++result.paired_functions;
  for (size_t i = 0; i < after.counters.size(); ++i)
    add_lesser_share(result.counters, before.counters[i], after.counters[i]);
  std::vector<ValueCount> old_values = before.values;
  combine_values(old_values);
  for (const ValueCount& value : after.values) {
    const auto old = std::ranges::lower_bound(old_values, value.key(), {}, &ValueCount::key);
    if (old != old_values.end() && old->key() == value.key())
      add_lesser_share(result.values[value.kind], old->count, value.count);
  }
}

/// The records that one name has in the two profiles.
struct Records {
  Name name = Name::kNone;
  std::vector<const Record*> before;
  std::vector<const Record*> after;
};

void add_name(Overlap& result, Records& records) {
  // The instances of a generic function of Rust can have one name and hash. They pair by rank.
  for (std::vector<const Record*>* side : {&records.before, &records.after}) {
    if (side->size() > 1)
      std::ranges::stable_sort(
          *side, {}, [](const Record* one) { return std::pair(one->hash, ~one->total()); });
  }
  std::set<const Record*> paired;
  Overlap::Change change{records.name, 0, 0, 0};
  for (const Record* record : records.before) grow(change.before, record->total());
  for (const Record* record : records.after) {
    grow(change.after, record->total());
    const auto [first, last] =
        std::ranges::equal_range(records.before, record->hash, {}, &Record::hash);
    const auto old = std::find_if(first, last, [&](const Record* other) {
      return other->counters.size() == record->counters.size() && other->sites == record->sites &&
             paired.insert(other).second;
    });
    if (old != last) {
      add_pair(result, **old, *record);
    } else if (!records.before.empty() && record->total() == 0) {
      ++result.paired_functions;  // llvm-profdata does not look at the hash of an unexecuted one.
    } else {
      Overlap::Unpaired& unpaired = records.before.empty() ? result.only_new : result.mismatched;
      ++unpaired.functions;
      grow(unpaired.counts, record->total());
    }
  }
  change.gain =
      share(change.after, result.counters.after) - share(change.before, result.counters.before);
  if (change.gain != 0) result.changes.push_back(change);
}

void keep_extremes(std::vector<Overlap::Change>& changes, size_t top) {
  std::ranges::stable_sort(changes, std::greater(), &Overlap::Change::gain);
  const auto losses = std::ranges::find_if(changes, [](const auto& one) { return one.gain < 0; });
  changes.erase(changes.begin() + std::min<size_t>(top, losses - changes.begin()),
                changes.end() - std::min<size_t>(top, changes.end() - losses));
}

void write_measure(stream::JsonWriter& json, const Overlap::Measure& measure) {
  json.key("overlap").raw(percentage(measure.overlap));
  json.key("old").number(measure.before);
  json.key("new").number(measure.after);
}

std::string format_measure(std::string_view what, const Overlap::Measure& measure) {
  return concat("Overlap of ", what, ": ", percentage(measure.overlap), "%, of ",
                with_commas(measure.before), " and ", with_commas(measure.after), " counts\n");
}

}  // namespace

void unify_rust_names(Profile& before, Profile& after, const names::Pool& pool, const Warn& warn) {
  std::array<std::vector<Name>, 2> builds;
  for (const Record& record : before.records) builds[0].push_back(record.name);
  for (const Record& record : after.records) builds[1].push_back(record.name);
  const names::RustAliases aliases(builds, pool);
  for (Profile* profile : {&before, &after}) {
    for (Record& record : profile->records) {
      record.name = aliases(record.name);
      for (ValueCount& value : record.values) {
        const Name target = value.kind == kCallTarget ? pool.find(value.value) : Name::kNone;
        if (target != Name::kNone) value.value = pool.guid(aliases(target));
      }
      combine_values(record.values);
    }
  }
  aliases.warn_if_used(warn);
}

Overlap overlap(const Profile& before, const Profile& after, bool is_context_sensitive,
                const names::Pool& pool, size_t top) {
  Overlap result;
  result.is_context_sensitive = is_context_sensitive;
  std::map<std::string_view, Records> by_name;
  const auto gather = [&](const Profile& profile, auto side, auto sum) {
    for (const Record& record : profile.records) {
      if (record.is_context_sensitive() != is_context_sensitive) continue;
      Records& records = by_name[pool.text(record.name)];
      records.name = record.name;
      (records.*side).push_back(&record);
      grow(result.counters.*sum, record.total());
      for (const ValueCount& value : record.values)
        grow(result.values[value.kind].*sum, value.count);
    }
  };
  gather(before, &Records::before, &Overlap::Measure::before);
  gather(after, &Records::after, &Overlap::Measure::after);
  for (auto& [name, records] : by_name) add_name(result, records);
  keep_extremes(result.changes, top);
  return result;
}

void write_overlap(const Overlap& overlap, const names::Pool& pool, stream::Writer& writer) {
  const auto write = [&](std::string_view kind, const auto& fill) {
    writer.record(kind, [&](stream::JsonWriter& json) {
      fill(json);
      if (overlap.is_context_sensitive) json.key("context_sensitive").boolean(true);
    });
  };
  write("instr-overlap", [&](stream::JsonWriter& json) {
    write_measure(json, overlap.counters);
    json.key("functions").number(overlap.paired_functions);
    for (const auto& [key, unpaired] :
         {std::pair("mismatched", overlap.mismatched), std::pair("only_new", overlap.only_new)}) {
      json.key(key).begin_object();
      json.key("functions").number(unpaired.functions);
      json.key("share").raw(percentage(share(unpaired.counts, overlap.counters.after)));
      json.end_object();
    }
    for (const ValueKind kind : kValueKinds) {
      if (overlap.values[kind].before == 0 && overlap.values[kind].after == 0) continue;
      json.key(kValueKeys[kind]).begin_object();
      write_measure(json, overlap.values[kind]);
      json.end_object();
    }
  });
  for (const Overlap::Change& change : overlap.changes) {
    write("instr-change", [&](stream::JsonWriter& json) {
      write_pgo_name(json, pool, change.name);
      json.key("old").number(change.before);
      json.key("new").number(change.after);
      json.key("gain").raw(percentage(change.gain));
    });
  }
}

std::string format_overlap(const Overlap& overlap, const names::Pool& pool, const Warn& warn) {
  std::string text = format_measure(
      overlap.is_context_sensitive ? "context-sensitive counters" : "counters", overlap.counters);
  for (const ValueKind kind : kValueKinds) {
    if (overlap.values[kind].before != 0 || overlap.values[kind].after != 0)
      text += format_measure(kValueNouns[kind], overlap.values[kind]);
  }
  const auto unpaired = [&](const Overlap::Unpaired& part, std::string_view how) {
    return concat(with_commas(part.functions), how, " (",
                  percentage(share(part.counts, overlap.counters.after)), "% of the new counts)");
  };
  text += concat("Functions: ", with_commas(overlap.paired_functions), " in both, ",
                 unpaired(overlap.mismatched, " mismatched"), ", ",
                 unpaired(overlap.only_new, " new"), "\n");

  if (!overlap.changes.empty()) text += "\n  points     old     new  function\n";
  names::Demangler demangler({names::Style::kShort, ""}, warn);
  for (const Overlap::Change& change : overlap.changes) {
    text += llvm::formatv("{0,8}{1,8}{2,8}  {3}\n",
                          (change.gain > 0 ? "+" : "") + percentage(change.gain),
                          percent(change.before, overlap.counters.before),
                          percent(change.after, overlap.counters.after),
                          printable(demangler(split_pgo_name(pool.text(change.name)).symbol)));
  }
  return text;
}

}  // namespace profpipe::instr
