#include "site/profiles/instr_section.h"

#include <algorithm>
#include <unordered_map>

#include "instr/pgo_name.h"
#include "names/suffix.h"
#include "site/profiles/explorer.h"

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

class InstrExplorer {
 public:
  InstrExplorer(const names::Pool& pool, Report& report) : pool_(pool), report_(report) {}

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
    const Count total{record.total()};
    row.figures[kTotal] = total;
    row.figures[kMaximum] = {std::ranges::max(record.counters)};
    if (counts_entries(record.flags)) row.figures[kEntries] = {record.counters.front()};
    explorer_.total += total;
    explorer_.boxes.push_back({Explorer::kNoParent, number, total, total});
  }

  const names::Pool& pool_;
  Report& report_;
  Explorer explorer_;
  std::unordered_map<uint64_t, uint32_t> rows_;  // The first row of each GUID.
};

}  // namespace

void InstrSection::finish(Report& /*report*/, const Warn& warn) {
  profile_ = gatherer_.finish(warn);
}

void InstrSection::write(Report& report, Page& page) {
  std::map<std::pair<instr::Flags, bool>, std::vector<const Record*>> variants;
  for (const Record& record : profile_.records)
    variants[{record.flags & instr::kCountingFlags, record.is_context_sensitive()}].push_back(
        &record);
  stream::JsonWriter& json = page.json();
  json.key("profiles").begin_array();
  for (const auto& [variant, records] : variants) {
    Explorer explorer = InstrExplorer(pool_, report).build(records);
    explorer.title = instr::describe(variant.first) + (variant.second ? ", context-sensitive" : "");
    explorer.write(page);
  }
  json.end_array();
  write_hottest_lines(report, Unit::kExecutions, page);
}

}  // namespace profpipe::site
