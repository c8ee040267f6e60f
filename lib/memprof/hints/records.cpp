#include "memprof/hints/records.h"

#include <algorithm>

#include "memprof/records.h"
#include "support/text.h"

namespace profpipe::memprof {
namespace {

using stream::JsonWriter;
using stream::Value;

constexpr std::string_view kHintKind = "hint";
constexpr std::string_view kSweepKind = "hint-sweep";

void write_sweep(const Report& report, stream::Writer& writer) {
  const auto rows = report.tally.sweep();
  const uint32_t recommended = report.tally.recommend(report.options.max_wrong);
  for (uint32_t threshold = kOff + 1; threshold-- > 0;) {
    writer.record(kSweepKind, [&](JsonWriter& json) {
      json.key("threshold").number(threshold);
      json.key("captured").number(rows[threshold].captured);
      json.key("cold").number(report.tally.at_stake().captured);
      json.key("wrong").number(rows[threshold].wrong);
      json.key("non_cold").number(report.tally.at_stake().wrong);
      json.key("recommended").boolean(threshold == recommended);
    });
  }
}

}  // namespace

void write_hint_records(const Report& report, stream::Writer& writer) {
  Stack stack;
  for (const Report::Line& site : report.sites) {
    for (const Outcome& outcome : site.decision.outcomes) {
      if (!outcome.member.counts_here) continue;
      const Hint hint = report.hint(site, outcome);
      const Profile::Entry& entry = report.entry(outcome);
      report.profile.stacks().expand(entry.stack, stack);
      writer.record(kHintKind, [&](JsonWriter& json) {
        json.key("context").hash(entry.hash);
        json.key("ordinal").number(entry.ordinal);
        json.key("type").string(word_for(hint.type, kTypeNames));
        json.key("fate").string(word_for(hint.fate, kFateNames));
        json.key("bytes").number(hint.bytes);
        json.key("site").hash(site.id);
        json.key("site_frames").number(site.decision.depth);
        json.key("site_bytes").number(site.decision.total_bytes);
        json.key("site_cold_bytes").number(site.decision.cold_bytes);
        json.key("verdict").string(word_for(hint.verdict, kVerdictNames));
        if (hint.hint) json.key("hint").string(word_for(*hint.hint, kTypeNames));
        if (hint.cold_from >= 0) json.key("cold_from").number(hint.cold_from);
        json.key("threshold").number(std::min(report.options.settings.cold_threshold, kOff));
        json.key("exact").boolean(!report.options.site_log.empty());
        write_stack(stack, report.pool, json);
      });
    }
  }
  if (report.options.sweeps) write_sweep(report, writer);
}

bool read_record(const stream::Record& record, names::Interner& names, HintRecord& hint) {
  if (record.kind() != kHintKind) return false;
  const Value fields = record.fields();
  const std::optional<Value> given = fields.find("hint");
  const std::optional<Value> cold_from = fields.find("cold_from");
  hint.hint = {.verdict = fields.require("verdict").choice<Verdict>(kVerdictNames),
               .hint = given ? std::optional(given->choice<Type>(kTypeNames)) : std::nullopt,
               .cold_from = cold_from ? static_cast<int>(cold_from->number(kOff)) : -1,
               .type = fields.require("type").choice<Type>(kTypeNames),
               .fate = fields.require("fate").choice<Fate>(kFateNames),
               .bytes = fields.require("bytes").count()};
  read_stack(fields.require("frames"), names, hint.stack);
  hint.site = fields.require("site").hash();
  hint.site_frames =
      std::max(1U, fields.require("site_frames").number(static_cast<uint32_t>(hint.stack.size())));
  const auto count = [&](std::string_view key) -> std::optional<uint64_t> {
    const std::optional<Value> value = fields.find(key);
    return value ? std::optional(value->count()) : std::nullopt;
  };
  hint.ordinal = count("ordinal").value_or(0);
  hint.site_bytes = count("site_bytes");
  hint.site_cold_bytes = count("site_cold_bytes").value_or(0);
  hint.threshold = fields.require("threshold").number(kOff);
  hint.is_exact = fields.require("exact").boolean();
  return true;
}

std::optional<uint32_t> recommended_threshold(const stream::Record& record) {
  if (record.kind() != kSweepKind || !record.fields().require("recommended").boolean())
    return std::nullopt;
  return record.fields().require("threshold").number(kOff);
}

}  // namespace profpipe::memprof
