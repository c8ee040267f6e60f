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
  tally_.add(hint);
  Site& site = sites_[{last_.site, hint.verdict}];
  site.id = last_.site;
  site.depth = site.contexts.empty() ? last_.site_frames : std::min(site.depth, last_.site_frames);
  site.bytes = llvm::SaturatingAdd(site.bytes, hint.bytes);
  if (hint.type == memprof::Type::kCold)
    site.cold_bytes = llvm::SaturatingAdd(site.cold_bytes, hint.bytes);
  site.contexts.push_back({hint, stacks_.add(last_.stack), memprof::hash_of(last_.stack)});
}

void MemorySection::write_totals(JsonWriter& json) const {
  json.key("threshold").number(last_.threshold);
  json.key("isExact").boolean(last_.is_exact);
  if (recommended_) json.key("recommended").number(*recommended_);
  json.key("total").number(tally_.total().bytes);
  json.key("parts").begin_array();
  for (size_t part = 0; part < memprof::kPartNames.size(); ++part) {
    const memprof::Amount& amount = tally_.parts()[part];
    if (amount.contexts > 0) json.row(memprof::kPartNames[part], amount.bytes, amount.contexts);
  }
  json.end_array();
  json.key("atStake").row(tally_.at_stake().captured, tally_.at_stake().wrong);
  json.key("sweep").begin_array();
  for (const memprof::SweepRow& row : tally_.sweep()) json.row(row.captured, row.wrong);
  json.end_array();
}

void MemorySection::write_frames(std::span<const memprof::Stacks::Step> steps, JsonWriter& json) {
  json.begin_array();
  for (const memprof::Stacks::Step step : steps) {
    const uint32_t frame = step.frame;
    const auto [entry, is_new] = frame_indexes_.try_emplace(frame, shown_frames_.size());
    if (is_new) shown_frames_.push_back(frame);
    json.number(entry->second);
  }
  json.end_array();
}

void MemorySection::write_site(const Site& site, Catalog& catalog, JsonWriter& json) {
  const Context& first = site.contexts.front();
  json.new_line().begin_object();
  json.key("id").hash(site.id);
  json.key("bytes").number(site.bytes);
  json.key("coldBytes").number(site.cold_bytes);
  json.key("verdict").string(verdict_label(first.hint));
  json.key("coldFrom").number(first.hint.cold_from);
  write_frames(stacks_.steps(first.stack).first(site.depth), json.key("call"));
  json.key("contextCount").number(site.contexts.size());
  json.key("contexts").begin_array();
  for (const Context& context :
       std::span(site.contexts).first(std::min(site.contexts.size(), kMaxContexts))) {
    json.begin_array();
    json.number(context.hint.bytes);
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
    const int64_t file = catalog.add_file(frame.file);
    if (file < 0) continue;
    catalog.files()[file].marks.push_back(
        {frame.line, frame.column, "Allocation",
         concat(verdict_label(first.hint), ": ", with_commas(site.bytes), " bytes in ",
                counted(site.contexts.size(), "context"), ", ",
                percent(site.cold_bytes, site.bytes), " cold"),
         link});
  }
}

void MemorySection::write(Catalog& catalog, JsonWriter& json) {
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
  for (const uint32_t number : shown_frames_) {
    const memprof::Frame& frame = stacks_.frames()[number];
    json.new_line().row(catalog.add_function(pool_, pool_.intern_guid(frame.function)),
                        catalog.add_file(frame.file), frame.line, frame.offset, frame.column);
  }
  json.end_array();
}

}  // namespace profpipe::site
