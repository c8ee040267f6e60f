#include "site/profiles/instr_section.h"

#include <algorithm>
#include <unordered_map>

#include "instr/pgo_name.h"
#include "names/suffix.h"
#include "site/profiles/explorer.h"
#include "symbols/line_counts.h"

namespace profpipe::site {
namespace {

using instr::Record;

/// The columns of the table of functions, in the order of assets/profiles.js.
enum Column : uint8_t { kTotal, kMaximum, kEntries, kCounters, kColumnCount };

/// At the IR level the counters are on edges, and the first need not be the function's entry.
bool counts_entries(instr::Flags flags) {
  return (flags & instr::kByteCounters) == 0 &&
         ((flags & instr::kIrLevel) == 0 || (flags & instr::kEntryFirst) != 0);
}

Count count_in(const Record& record, uint64_t value) {
  return {value, record.is_estimated ? value : 0};
}

class InstrExplorer {
 public:
  InstrExplorer(const names::Pool& pool, const std::unordered_map<const Record*, uint64_t>& entries,
                Report& report)
      : pool_(pool), entries_(entries), report_(report) {}

  /// Each record has a row, so a name with several hashes has several.
  Explorer build(std::span<const Record* const> records) && {
    for (size_t i = 0; i < records.size(); ++i) {
      const auto has_same_name = [&](size_t other) {
        return other < records.size() && records[other]->name == records[i]->name;
      };
      add(*records[i], has_same_name(i - 1) || has_same_name(i + 1));
    }
    for (uint32_t caller = 0; caller < records.size(); ++caller) {
      for (const instr::ValueCount& target : records[caller]->values) {
        if (target.kind != instr::kCallTarget) continue;
        const auto known = rows_.find(target.value);
        const uint32_t callee = known == rows_.end() ? add_row(target.value) : known->second;
        uint64_t& count = explorer_.calls[{caller, callee}];
        count = llvm::SaturatingAdd(count, target.count);
      }
    }
    return std::move(explorer_);
  }

 private:
  uint32_t add_row(uint64_t guid) {
    Explorer::Function& row = explorer_.functions.emplace_back();
    row.figures.resize(kColumnCount);
    if (const names::Name name = pool_.find(guid); name == names::Name::kNone) {
      row.name =
          report_.catalog.add_function(guid == 0 ? "(not instrumented)" : std::to_string(guid), "");
    } else {
      const instr::PgoName parts = instr::split_pgo_name(pool_.text(name));
      row.name = report_.catalog.add_function(parts.symbol, pool_.demangled(name));
      row.definition = report_.definition_of(names::guid_of(names::profile_name(parts.symbol)));
      row.note = parts.file;
    }
    rows_.try_emplace(guid, explorer_.functions.size() - 1);
    return explorer_.functions.size() - 1;
  }

  void add(const Record& record, bool shows_hash) {
    const uint32_t number = add_row(pool_.guid(record.name));
    Explorer::Function& row = explorer_.functions[number];
    const auto add_note = [&](const std::string& note) {
      row.note += (row.note.empty() ? "" : ", ") + note;
    };
    if (shows_hash) add_note(concat("hash ", record.hash));
    row.figures[kCounters] = {record.counters.size()};
    if (record.mark != instr::Mark::kNone)
      return add_note(record.mark == instr::Mark::kHot ? "marked hot" : "marked warm");
    const Count total = count_in(record, record.total());
    row.figures[kTotal] = total;
    row.figures[kMaximum] = count_in(record, std::ranges::max(record.counters));
    if (counts_entries(record.flags)) row.figures[kEntries] = {record.counters.front()};
    if (const auto solved = entries_.find(&record); solved != entries_.end())
      row.figures[kEntries] = count_in(record, solved->second);
    explorer_.total += total;
    explorer_.boxes.push_back({Explorer::kNoParent, number, total, total});
  }

  const names::Pool& pool_;
  const std::unordered_map<const Record*, uint64_t>& entries_;
  Report& report_;
  Explorer explorer_;
  std::unordered_map<uint64_t, uint32_t> rows_;  // The first row of each GUID.
};

}  // namespace

/// Returns false if the symbols have the function, but with another hash.
bool InstrSection::add_heat(const Record& record, Report& report) {
  const instr::PgoName parts = instr::split_pgo_name(pool_.text(record.name));
  const symbols::PgoSymbol name{
      pool_.intern(parts.symbol).name,
      parts.file.empty() ? names::Name::kNone : pool_.intern(parts.file).name};
  const symbols::CounterLayout* layout = layouts_.find_in_any_file(name, record.hash);
  if (layout == nullptr || layout->is_front_end || layout->counters != record.counters.size())
    return layouts_.of(name.symbol).empty();
  const symbols::Flow flow = symbols::solve_flow(*layout, record.counters);
  entries_[&record] = flow.entries();
  for (const auto& [file, line, count] : symbols::count_lines(*layout, flow))
    report.heat.add(Unit::kExecutions,
                    {parts.symbol, pool_.text(file), line, count_in(record, count)});
  return true;
}

void InstrSection::finish(Report& report, const Warn& warn) {
  profile_ = gatherer_.finish(warn);
  if (layouts_.empty()) return;
  size_t stale = 0;
  for (const Record& record : profile_.records) {
    if (record.has_plain_counters() && !add_heat(record, report)) ++stale;
  }
  if (stale > 0) {
    warn(concat("no heat for ", counted(stale, "function"),
                " whose hash differs from that in the symbols; match can repair the profile"));
  }
}

void InstrSection::write(Report& report, Page& page) {
  std::map<std::pair<instr::Flags, bool>, std::vector<const Record*>> variants;
  for (const Record& record : profile_.records)
    variants[{record.flags & instr::kCountingFlags, record.is_context_sensitive()}].push_back(
        &record);
  stream::JsonWriter& json = page.json();
  json.key("profiles").begin_array();
  for (const auto& [variant, records] : variants) {
    Explorer explorer = InstrExplorer(pool_, entries_, report).build(records);
    explorer.title = instr::describe(variant.first) + (variant.second ? ", context-sensitive" : "");
    explorer.write(page);
  }
  json.end_array();
  write_hottest_lines(report, Unit::kExecutions, page);
}

}  // namespace profpipe::site
