#include "site/memory_section.h"

#include <algorithm>

#include "support/text.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;

// These limits keep the page readable. The totals, the sweep and the source annotations still cover
// every site and context.
constexpr size_t kMaxSites = 2000;
constexpr size_t kMaxContexts = 50;

std::string verdict_label(const memprof::Hint& hint) {
  const std::string verdict(word_for(hint.verdict, memprof::kVerdictNames));
  return hint.hint ? concat(verdict, " ", word_for(*hint.hint, memprof::kTypeNames)) : verdict;
}

}  // namespace

void MemorySection::read(const stream::Record& record) {
  if (const auto threshold = memprof::recommended_threshold(record)) recommended_ = threshold;
  if (!memprof::read_record(record, names_, last_)) return;
  const memprof::Hint& hint = last_.hint;
  const uint64_t stack_hash = memprof::hash_of(last_.stack);
  uint64_t hash = stack_hash;
  for (const uint64_t field :
       {last_.ordinal, last_.site, hint.bytes, static_cast<uint64_t>(hint.type),
        static_cast<uint64_t>(hint.fate), static_cast<uint64_t>(hint.verdict)})
    hash = mix(hash, field);
  if (!seen_.insert(hash).second) return;
  tally_.add(hint);
  Site& site = sites_[{last_.site, hint.verdict}];
  site.id = last_.site;
  site.depth = site.contexts.empty() ? last_.site_frames : std::min(site.depth, last_.site_frames);
  site.bytes = llvm::SaturatingAdd(site.bytes, hint.bytes);
  if (last_.site_bytes && hint.verdict != memprof::Verdict::kUnmatched) {
    site.weighed_bytes = *last_.site_bytes;
    site.cold_bytes = last_.site_cold_bytes;
  } else if (hint.fate != memprof::Fate::kDuplicate) {
    site.weighed_bytes = llvm::SaturatingAdd(site.weighed_bytes, hint.bytes);
    if (hint.type == memprof::Type::kCold)
      site.cold_bytes = llvm::SaturatingAdd(site.cold_bytes, hint.bytes);
  }
  site.contexts.push_back({hint, stacks_.add(last_.stack), stack_hash});
}

void MemorySection::write_totals(JsonWriter& json) const {
  const auto write_row = [&](const memprof::SweepRow& row) {
    json.begin_array();
    write_exact(json, row.captured);
    write_exact(json, row.wrong);
    json.end_array();
  };
  json.key("threshold").number(last_.threshold);
  json.key("isExact").boolean(last_.is_exact);
  if (recommended_) json.key("recommended").number(*recommended_);
  write_exact(json.key("total"), tally_.total().bytes);
  json.key("parts").begin_array();
  for (size_t part = 0; part < memprof::kPartNames.size(); ++part) {
    const memprof::Amount& amount = tally_.parts()[part];
    if (amount.contexts == 0) continue;
    json.begin_array();
    json.string(memprof::kPartNames[part]);
    write_exact(json, amount.bytes);
    json.number(amount.contexts);
    json.end_array();
  }
  json.end_array();
  json.key("atStake");
  write_row(tally_.at_stake());
  json.key("sweep").begin_array();
  for (const memprof::SweepRow& row : tally_.sweep()) write_row(row);
  json.end_array();
}

void MemorySection::write_frames(std::span<const memprof::Stacks::Step> steps, JsonWriter& json) {
  json.begin_array();
  for (const memprof::Stacks::Step step : steps) json.number(shown_frames_(step.frame));
  json.end_array();
}

void MemorySection::write_site(const Site& site, Catalog& catalog, JsonWriter& json) {
  const Context& first = site.contexts.front();
  json.new_line().begin_object();
  json.key("id").hash(site.id);
  write_exact(json.key("bytes"), site.bytes);
  json.key("coldShare").string(percent(site.cold_bytes, site.weighed_bytes));
  json.key("verdict").string(verdict_label(first.hint));
  json.key("coldFrom").number(first.hint.cold_from);
  write_frames(stacks_.steps(first.stack).first(site.depth), json.key("call"));
  json.key("contextCount").number(site.contexts.size());
  json.key("contexts").begin_array();
  for (const Context& context :
       std::span(site.contexts).first(std::min(site.contexts.size(), kMaxContexts))) {
    json.begin_array();
    write_exact(json, context.hint.bytes);
    json.string(word_for(context.hint.type, memprof::kTypeNames));
    json.string(word_for(context.hint.fate, memprof::kFateNames));
    write_frames(stacks_.steps(context.stack).subspan(site.depth), json);
    json.end_array();
  }
  json.end_array();
  json.end_object();
  mark_source(site, concat(name(), ".html#", site.id), catalog);
}

void MemorySection::mark_source(const Site& site, const std::string& link, Catalog& catalog) const {
  const Context& first = site.contexts.front();
  for (const memprof::Stacks::Step step : stacks_.steps(first.stack).first(site.depth)) {
    const memprof::Frame& frame = stacks_.frames()[step.frame];
    const int32_t file = catalog.add_file(frame.file);
    if (file == kNoFile) continue;
    catalog.files()[file].marks.push_back(
        {frame.line, frame.column, "Allocation",
         concat(verdict_label(first.hint), ": ", with_commas(site.bytes), " bytes in ",
                counted(site.contexts.size(), "context"), ", ",
                percent(site.cold_bytes, site.weighed_bytes), " cold"),
         link});
  }
}

void MemorySection::write(Report& report, Page& page) {
  Catalog& catalog = report.catalog;
  JsonWriter& json = page.json();
  write_totals(json);
  std::vector<const Site*> ranked;
  for (auto& [key, site] : sites_) {
    std::ranges::sort(site.contexts, {}, [](const Context& context) {
      return std::tuple(~context.hint.bytes, context.hash, context.hint.fate, context.hint.type);
    });
    ranked.push_back(&site);
  }
  std::ranges::stable_sort(ranked, std::greater(), &Site::bytes);
  json.key("siteCount").number(ranked.size());
  json.key("sites").begin_array();
  for (size_t i = 0; i < ranked.size(); ++i) {
    if (i < kMaxSites) {
      write_site(*ranked[i], catalog, json);
    } else {
      mark_source(*ranked[i], "", catalog);
    }
  }
  json.end_array();
  json.key("frames").begin_array();
  for (const uint32_t number : shown_frames_.items()) {
    const memprof::Frame& frame = stacks_.frames()[number];
    const names::Name name = pool_.intern_guid(frame.function);
    const uint32_t function = catalog.add_function(pool_.label(name), pool_.demangled(name));
    json.new_line().row(page.function(function), page.file(catalog.add_file(frame.file)),
                        frame.line, frame.offset, frame.column);
  }
  json.end_array();
}

}  // namespace profpipe::site
