#include "match/report.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "match/rename/tuning.h"
#include "stream/function_field.h"

namespace profpipe::match {
namespace {

using stream::JsonWriter;

constexpr std::array<std::pair<std::string_view, float Evidence::*>, 22> kEvidenceFields = {{
    {"base_name", &Evidence::base_name},
    {"scope", &Evidence::scope},
    {"template_arguments", &Evidence::arguments},
    {"signature", &Evidence::signature},
    {"callers", &Evidence::callers},
    {"call_sites", &Evidence::call_sites},
    {"nearby_calls", &Evidence::nearby_calls},
    {"other_call_sites", &Evidence::other_call_sites},
    {"distant_callers", &Evidence::distant_callers},
    {"callees", &Evidence::callees},
    {"kept_callees", &Evidence::kept_callees},
    {"rare_callees", &Evidence::rare_callees},
    {"body", &Evidence::body},
    {"alignment", &Evidence::alignment},
    {"layout", &Evidence::layout},
    {"prototype", &Evidence::prototype},
    {"new_callers", &Evidence::new_callers},
    {"source", &Evidence::source},
    {"definition", &Evidence::definition},
    {"mentions", &Evidence::mentions},
    {"renamed_uses", &Evidence::renamed_uses},
    {"position", &Evidence::position},
}};

void write_evidence(JsonWriter& json, const Evidence& evidence) {
  json.key("evidence").begin_object();
  for (const auto& [key, field] : kEvidenceFields) {
    if (evidence.*field >= 0) json.key(key).raw(concat(std::round(evidence.*field * 100) / 100));
  }
  json.end_object();
}

void write_definition(JsonWriter& json, const Build& build, Name name) {
  const Build::Function* function = build.find(name);
  if (function == nullptr || function->file == Build::kNoFile || function->has_name_collision)
    return;
  json.key("file").string(build.files()[function->file]);
  json.key("line").number(function->line);
}

void write_candidates(JsonWriter& json, const std::vector<Candidate>& candidates,
                      const MatchState& state) {
  json.begin_array();
  for (const Candidate& candidate : candidates) {
    json.begin_object();
    stream::write_function(json, state.pool, candidate.to);
    write_definition(json, state.build, candidate.to);
    json.key("tier").string(name_of(candidate.tier));
    json.key("confidence").raw(concat(candidate.confidence));
    write_evidence(json, candidate.evidence);
    json.end_object();
  }
  json.end_array();
}

void write_rename(JsonWriter& json, const MatchState& state, Name from, Name to,
                  const Pairs::Explanation& why) {
  const auto found = std::ranges::find(why.chosen, to, &Candidate::to);
  const Candidate chosen =
      found != why.chosen.end() ? *found : Candidate{.tier = Tier::kForced, .confidence = 1};
  json.key("from").string(state.pool.label(from));
  json.key("to").string(state.pool.label(to));
  write_definition(json, state.build, to);
  json.key("tier").string(name_of(chosen.tier));
  json.key("confidence").raw(concat(chosen.confidence));
  json.key("samples").number(state.old[from].weight);
  write_evidence(json, chosen.evidence);
  if (!why.substitutions.empty()) {
    json.key("substitutions").begin_array();
    for (const std::string& rule : why.substitutions) json.string(rule);
    json.end_array();
  }
  if (!why.rivals.empty()) write_candidates(json.key("rivals"), why.rivals, state);
}

void write_unpaired(JsonWriter& json, const MatchState& state, Name name,
                    const Pairs::Explanation& why) {
  stream::write_function(json, state.pool, name);
  json.key("samples").number(state.old[name].weight);
  if (!why.rivals.empty()) write_candidates(json.key("candidates"), why.rivals, state);
  if (!why.is_ambiguous) return;
  json.key("contenders").begin_array();
  for (const Name contender : why.contenders) {
    json.begin_object();
    stream::write_function(json, state.pool, contender);
    json.end_object();
  }
  json.end_array();
}

const Pairs::Explanation& explanation_of(const Pairs& pairs, Name name) {
  static const Pairs::Explanation none;
  const auto found = pairs.explanations.find(name);
  return found == pairs.explanations.end() ? none : found->second;
}

Fit sum_of(const FitByTier& fit) {
  Fit sum;
  for (const Fit& part : fit)
    sum = {sum.total + part.total, sum.before + part.before, sum.after + part.after,
           sum.doubtful + part.doubtful};
  return sum;
}

}  // namespace

void write_report(const MatchState& state, std::set<Name>& reported, stream::Writer& writer) {
  const Pairs& pairs = state.pairs;
  std::vector<Name> names;
  for (const OldProgram::Function& function : state.old.functions()) {
    const bool has_changed =
        pairs.target(function.name) != function.name || pairs.is_split(function.name);
    if (has_changed && reported.insert(function.name).second) names.push_back(function.name);
  }
  std::ranges::stable_sort(names, std::greater(),
                           [&](Name name) { return state.old[name].weight; });
  for (const Name name : names) {
    const Pairs::Explanation& why = explanation_of(pairs, name);
    for (const Name to : pairs.successors(name))
      writer.record("rename", [&](JsonWriter& json) { write_rename(json, state, name, to, why); });
    if (!pairs.is_paired(name)) {
      writer.record(why.is_ambiguous ? "ambiguous" : "unmatched",
                    [&](JsonWriter& json) { write_unpaired(json, state, name, why); });
    }
  }
}

std::optional<double> percent_fitting(const FitByTier& fit) {
  const Fit sum = sum_of(fit);
  if (sum.total == 0) return std::nullopt;
  return static_cast<double>(100 * sum.after / sum.total);
}

std::string summarize(const MatchState& state, const Outcome& outcome) {
  const FitByTier& fit = outcome.fit;
  std::array<size_t, kTierNames.size()> functions{};
  size_t ambiguous = 0;
  for (const OldProgram::Function& function : state.old.functions()) {
    ++functions[static_cast<size_t>(state.pairs.tier(function.name))];
    ambiguous += explanation_of(state.pairs, function.name).is_ambiguous ? 1 : 0;
  }
  const Fit sum = sum_of(fit);
  const auto share = [&](long double samples) {
    return concat(std::fixed, std::setprecision(1), sum.total == 0 ? 0 : 100 * samples / sum.total,
                  "%");
  };
  const auto row = [](std::string_view tier, const auto&... columns) {
    return concat("\n  ", std::left, std::setw(18), tier) + (concat(std::setw(11), columns) + ...);
  };

  std::string text =
      concat(share(sum.before), " of the ", outcome.unit, " fitted the new build, and ",
             share(sum.after), " do now", outcome.basis);
  text += row("paired by", "functions", outcome.unit, "fit before", "fit after");
  for (size_t tier = 0; tier < fit.size(); ++tier) {
    if (functions[tier] > 0)
      text += row(kTierNames[tier], functions[tier], share(fit[tier].total),
                  share(fit[tier].before), share(fit[tier].after));
  }
  if (sum.doubtful > 0) {
    text += concat("\n  ", share(sum.doubtful), " of the ", outcome.unit,
                   " fit through doubtful pairs, with a confidence below ",
                   kRenameTuning.confidence.sure);
  }
  if (ambiguous > 0)
    text += concat("\n  ", ambiguous, " of the unmatched ", ambiguous == 1 ? "is" : "are",
                   " ambiguous; see --report and --renames");
  return outcome.note.empty() ? text : text + "\n  " + outcome.note;
}

}  // namespace profpipe::match
