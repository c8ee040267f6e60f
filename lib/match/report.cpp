#include "match/report.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "stream/function_field.h"

namespace profpipe::match {
namespace {

using stream::JsonWriter;

constexpr std::array<std::pair<std::string_view, float Evidence::*>, 8> kEvidenceFields = {{
    {"base_name", &Evidence::base_name},
    {"scope", &Evidence::scope},
    {"template_arguments", &Evidence::arguments},
    {"signature", &Evidence::signature},
    {"callers", &Evidence::callers},
    {"call_sites", &Evidence::call_sites},
    {"callees", &Evidence::callees},
    {"body", &Evidence::body},
}};

void write_evidence(JsonWriter& json, const Evidence& evidence) {
  json.key("evidence").begin_object();
  for (const auto& [key, field] : kEvidenceFields) {
    if (evidence.*field >= 0) json.key(key).raw(concat(std::round(evidence.*field * 100) / 100));
  }
  json.end_object();
}

void write_claims(JsonWriter& json, const std::vector<Claim>& claims, const names::Pool& pool) {
  json.begin_array();
  for (const Claim& claim : claims) {
    json.begin_object();
    stream::write_function(json, pool, claim.to);
    json.key("tier").string(name_of(claim.tier));
    write_evidence(json, claim.evidence);
    json.end_object();
  }
  json.end_array();
}

void write_rename(JsonWriter& json, const Programs& programs, Name from,
                  const Pairs::Explanation& why) {
  json.key("from").string(programs.pool.label(from));
  json.key("to").string(programs.pool.label(programs.pairs.target(from)));
  json.key("tier").string(name_of(programs.pairs.tier(from)));
  json.key("samples").number(programs.old[from].samples);
  write_evidence(json, why.chosen.evidence);
  if (!why.substitutions.empty()) {
    json.key("substitutions").begin_array();
    for (const std::string& rule : why.substitutions) json.string(rule);
    json.end_array();
  }
  if (!why.rivals.empty()) write_claims(json.key("rivals"), why.rivals, programs.pool);
}

void write_leftover(JsonWriter& json, const Programs& programs, Name name,
                    const Pairs::Explanation& why) {
  stream::write_function(json, programs.pool, name);
  json.key("samples").number(programs.old[name].samples);
  if (!why.is_ambiguous) return;
  write_claims(json.key("candidates"), why.rivals, programs.pool);
  json.key("contenders").begin_array();
  for (const Name contender : why.contenders) {
    json.begin_object();
    stream::write_function(json, programs.pool, contender);
    json.end_object();
  }
  json.end_array();
}

const Pairs::Explanation& explanation_of(const Pairs& pairs, Name name) {
  static const Pairs::Explanation none;
  const auto found = pairs.explanations.find(name);
  return found == pairs.explanations.end() ? none : found->second;
}

Fit total_of(std::span<const Fit> fit) {
  Fit total;
  for (const Fit& part : fit)
    total = {total.samples + part.samples, total.before + part.before, total.after + part.after};
  return total;
}

}  // namespace

void write_report(const Programs& programs, stream::Writer& writer) {
  const Pairs& pairs = programs.pairs;
  std::vector<Name> names;
  for (const OldProgram::Function& function : programs.old.functions()) {
    if (pairs.target(function.name) != function.name) names.push_back(function.name);
  }
  std::ranges::stable_sort(names, std::greater(),
                           [&](Name name) { return programs.old[name].samples; });
  for (const Name name : names) {
    const Pairs::Explanation& why = explanation_of(pairs, name);
    if (pairs.is_paired(name)) {
      writer.record("rename", [&](JsonWriter& json) { write_rename(json, programs, name, why); });
    } else {
      writer.record(why.is_ambiguous ? "ambiguous" : "unmatched",
                    [&](JsonWriter& json) { write_leftover(json, programs, name, why); });
    }
  }
}

double percent_fitting(std::span<const Fit> fit) {
  const Fit total = total_of(fit);
  return total.samples == 0 ? 0 : static_cast<double>(100 * total.after / total.samples);
}

std::string summarize(const Programs& programs, std::span<const Fit> fit) {
  std::array<size_t, kTierNames.size()> functions{};
  size_t ambiguous = 0;
  for (const OldProgram::Function& function : programs.old.functions()) {
    ++functions[static_cast<size_t>(programs.pairs.tier(function.name))];
    ambiguous += explanation_of(programs.pairs, function.name).is_ambiguous ? 1 : 0;
  }
  const Fit total = total_of(fit);
  const auto share = [&](long double samples) {
    return concat(std::fixed, std::setprecision(1),
                  total.samples == 0 ? 0 : 100 * samples / total.samples, "%");
  };
  const auto row = [](std::string_view tier, const auto&... columns) {
    return concat("\n  ", std::left, std::setw(18), tier) + (concat(std::setw(11), columns) + ...);
  };

  std::string text =
      concat(share(total.before), " of the samples fitted the new build, and ", share(total.after),
             " do now", programs.build.has_outlines() ? "" : ", going by names alone");
  text += row("paired by", "functions", "samples", "fit before", "fit after");
  for (size_t tier = 0; tier < fit.size(); ++tier) {
    if (functions[tier] > 0)
      text += row(kTierNames[tier], functions[tier], share(fit[tier].samples),
                  share(fit[tier].before), share(fit[tier].after));
  }
  if (ambiguous > 0)
    text += concat("\n  ", ambiguous, " of the unmatched ", ambiguous == 1 ? "is" : "are",
                   " ambiguous; see --report and --renames");
  return text;
}

}  // namespace profpipe::match
