#include "survey/summary.h"

#include <algorithm>

#include "ctxprof/records.h"
#include "remarks/records.h"
#include "remarks/set.h"
#include "sample/sum/gatherer.h"
#include "sample/summary.h"
#include "support/text.h"

namespace profpipe::survey {
namespace {

using stream::Value;

/// A table that needs only the fields of single records.
struct Plain {
  std::string_view kind;
  std::string_view of;
  std::string_view by;
  std::string_view weight;  // Without one, records are counted.
};

constexpr std::array kPlain = std::to_array<Plain>({
    {"memprof", "bytes allocated", "function", "total_size"},
    {"memprof", "allocations", "function", "alloc_count"},
    {"hint", "bytes of hints", "type", "bytes"},
    {"hint", "bytes of hints", "verdict", "bytes"},
    {"hint", "bytes of hints", "fate", "bytes"},
    {"ctxprof", "entries of roots", "function", "root_entries"},
    {"symbol", "symbols", "linkage", ""},
    {"symbol", "symbols", "module", ""},
    {"rename", "samples renamed", "tier", "samples"},
    {"ambiguous", "samples left ambiguous", "function", "samples"},
    {"unmatched", "samples left unmatched", "function", "samples"},
    {"weak-variants", "functions with variants", "differs", ""},
});

/// A list stands for its first element, and a record with a stack for the function at its top.
std::string value_of(Value fields, std::string_view key) {
  std::optional<Value> value = fields.find(key);
  if (!value && key == "function")
    value = fields.find("guid") ? fields.find("guid") : fields.find("frames");
  if (!value) return "";
  if (value->is_string() || value->is_number()) return std::string(value->token().text);
  for (const Value first : value->elements())
    return first.is_string() ? std::string(first.string()) : value_of(first, key);
  return "";
}

void add_remarks(const remarks::Set& set, std::vector<kind::Table>& tables) {
  const std::string of = "distinct remarks";
  kind::Tally types{of, {"type"}};
  kind::Tally passes{of, {"pass"}};
  kind::Tally names{of, {"pass", "name"}};
  kind::Tally functions{of, {"function"}, true};
  kind::Tally files{of, {"file"}, true};
  set.for_each([&](const remarks::Remark& remark) {
    types.add({std::string(word_for(remark.type, remarks::kTypeNames))});
    passes.add({std::string(remark.pass)});
    names.add({std::string(remark.pass), std::string(remark.name)});
    functions.add({std::string(remark.function)});
    files.add({std::string(remark.location ? remark.location->file : "")});
  });
  tables.insert(tables.end(), {types, passes, names, functions, files});
}

void add_samples(const sample::Profile& profile, const names::Pool& pool,
                 std::vector<kind::Table>& tables) {
  if (profile.functions.empty()) return;
  const sample::Summary summary = summarize(profile);
  tables.emplace_back(kind::Figures{"samples",
                                    "figure",
                                    {"count"},
                                    {{"functions", {summary.functions}},
                                     {"lines", {summary.lines}},
                                     {"total count", {summary.total}},
                                     {"maximum count", {summary.max_count}},
                                     {"maximum function count", {summary.max_head}}}});
  kind::Tally hottest{
      "samples", {(profile.flags & sample::kContexts) != 0 ? "context" : "function"}, true};
  for (const sample::Function& function : profile.functions)
    hottest.add({label(function, pool)}, function.root().total);
  tables.emplace_back(std::move(hottest));
  kind::Figures cutoffs{"lines", "cutoff", {"count", "min_count"}};
  for (const sample::Summary::Cutoff& cutoff : summary.cutoffs)
    cutoffs.rows.push_back({concat(cutoff.share / 1e4, "%"), {cutoff.lines, cutoff.min_count}});
  tables.emplace_back(std::move(cutoffs));
}

}  // namespace

std::vector<kind::Table> summarize(const std::vector<std::string>& paths, const Warn& warn) {
  kind::Tally kinds{"records", {"kind"}};
  std::vector<kind::Tally> plain;
  plain.reserve(kPlain.size());
  for (const Plain& rule : kPlain)
    plain.push_back({std::string(rule.of),
                     {std::string(rule.by)},
                     rule.by == "function" || rule.by == "module"});
  remarks::Set set;
  remarks::Remark remark;
  names::Pool pool;
  sample::Gatherer samples(pool, "the input");
  ctxprof::Forest forest;
  ctxprof::Labels labels;
  std::map<uint64_t, uint64_t> entries;

  stream::for_each_record(paths, [&](const stream::Record& record) {
    kinds.add({std::string(record.kind())});
    if (remarks::read_record(record, remark)) return set.add(remark);
    if (samples.read(record)) return;
    if (ctxprof::read_record(record, forest, labels)) {
      for (const ctxprof::Node& node : forest)
        entries[node.guid] = llvm::SaturatingAdd(entries[node.guid], node.counters.front());
    }
    for (size_t i = 0; i < kPlain.size(); ++i) {
      if (kPlain[i].kind != record.kind()) continue;
      plain[i].add(
          {value_of(record.fields(), kPlain[i].by)},
          kPlain[i].weight.empty() ? 1 : record.fields().require(kPlain[i].weight).count());
    }
  });

  std::vector<kind::Table> tables = {kinds};
  add_remarks(set, tables);
  try {
    add_samples(samples.finish(warn), pool, tables);
  } catch (const Error& unlike) {
    warn(concat("no figures for the samples: ", unlike.what()));
  }
  tables.insert(tables.end(), plain.begin(), plain.end());
  kind::Tally entered{"entries of contexts", {"function"}, true};
  for (const auto& [guid, count] : entries)
    entered.add({labels.contains(guid) ? labels[guid].function : std::to_string(guid)}, count);
  tables.emplace_back(std::move(entered));
  return tables;
}

}  // namespace profpipe::survey
