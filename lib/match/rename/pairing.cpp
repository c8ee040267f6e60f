#include "match/rename/pairing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "match/rename/base_name_index.h"
#include "match/rename/call_graph.h"
#include "match/rename/substitutions.h"
#include "match/tuning.h"
#include "names/suffix.h"

namespace profpipe::match {
namespace {

constexpr const auto& kPairing = kTuning.pairing;

using Phase = Tuning::Pairing::Phase;

/// An old function whose name is missing from the new build. If only its GUID is known, the three
/// members that describe its name are empty.
struct MissingFunction {
  Name name;
  std::optional<TokenizedName> tokenized;
  std::optional<NameFeatures> original;
  std::optional<NameFeatures> expected;    // After the substitutions.
  std::vector<Candidate> candidates = {};  // The strongest first.
  bool is_search_complete = true;          // If not, the best candidate may have been missed.
};

class Pairer {
 public:
  Pairer(MatchState& state, const Overrides& overrides)
      : state_(state),
        pairs_(state.pairs),
        overrides_(overrides),
        graph_(state),
        index_(state, new_functions()) {
    for (const OldProgram::Function& function : state.old.functions()) {
      const bool has_text = state.pool.has_text(function.name);
      const std::optional<TokenizedName> tokenized =
          has_text ? std::optional(state.tokenizer.tokenize(function.name)) : std::nullopt;
      if (pairs_.is_paired(function.name)) {
        if (tokenized) learn(*tokenized, pairs_.target(function.name));
      } else if (may_be_renamed(function.name)) {
        missing_.push_back({function.name, tokenized, std::optional<NameFeatures>(tokenized),
                            std::optional<NameFeatures>(tokenized)});
      }
    }
  }

  void run() {
    // The weakest tier of the candidates, or kNone if they are out of date.
    Tier collected = Tier::kNone;
    for (const Phase& phase : kPairing.phases) {
      for (int round = 0; round < phase.max_rounds; ++round) {
        if (collected != phase.weakest) collect_candidates(phase.weakest);
        const size_t accepted = accept_candidates(phase);
        collected = accepted == 0 ? phase.weakest : Tier::kNone;
        if (accepted <= missing_.size() / kPairing.unpaired_per_gain) break;
      }
    }
    if (collected == Tier::kNone) collect_candidates(Tier::kStructure);
    explain_ambiguous();
    fold();
  }

 private:
  /// A function that the old symbols lack belongs to another module, so it was not renamed. That
  /// does not follow from a mere list of names, which may omit inlined functions.
  bool may_be_renamed(Name name) const {
    return !state_.old_build.has_locations() || state_.old_build.find(name) != nullptr;
  }

  /// Whether a function exists only in the new build, under a name that a profile can use.
  bool is_new_function(Name name) const {
    const Build::Function* function = state_.build.find(name);
    return function != nullptr && state_.pool.has_text(name) &&
           state_.old_build.find(name) == nullptr &&
           names::profile_name(state_.pool.text(name)).size() == state_.pool.text(name).size();
  }

  std::vector<Name> new_functions() const {
    std::vector<Name> names;
    for (const Build::Function& function : state_.build.functions()) {
      if (!pairs_.is_taken(function.name) && is_new_function(function.name))
        names.push_back(function.name);
    }
    std::ranges::sort(names, std::cref(state_.order));
    return names;
  }

  void learn(const TokenizedName& from, Name to) {
    if (state_.pool.has_text(to)) substitutions_.observe(from, state_.tokenizer.tokenize(to));
  }

  /// The tier of a candidate that shares the old function's base name.
  Tier tier_of(const MissingFunction& missing, Name to, const NameFeatures& features) const {
    const auto stem = [&](Name name) { return names::without_suffixes(state_.pool.text(name)); };
    if (features.name_hash == missing.original->name_hash)
      return stem(to) == stem(missing.name) ? Tier::kSuffix : Tier::kSignature;
    if (features.name_hash == missing.expected->name_hash) return Tier::kSubstitution;
    const bool has_same_arguments = features.arguments_hash == missing.original->arguments_hash ||
                                    features.arguments_hash == missing.expected->arguments_hash;
    return has_same_arguments && !features.arguments.empty() ? Tier::kTemplateArguments
                                                             : Tier::kBaseName;
  }

  Candidate evaluate(const MissingFunction& missing, const CallGraph::Neighbourhood& neighbourhood,
                     Name to, Tier tier) {
    const NameFeatures& features = index_.features(to);
    Candidate candidate{to, tier};
    Evidence& evidence = candidate.evidence;
    if (missing.expected) {
      const NameFeatures& expected = *missing.expected;
      const auto similarity = [&](Token a, Token b) {
        return a == kNoToken || b == kNoToken ? static_cast<float>(a == b)
                                              : state_.tokenizer.similarity(a, b);
      };
      evidence.base_name =
          candidate.tier == Tier::kStructure ? similarity(expected.base, features.base) : 1;
      evidence.scope =
          kTuning.names.inner_scope * similarity(expected.inner_scope, features.inner_scope) +
          kTuning.names.all_scopes * dice_coefficient(expected.scope, features.scope);
      evidence.arguments = expected.arguments_hash == features.arguments_hash
                               ? 1
                               : kTuning.names.shared_tokens *
                                     dice_coefficient(expected.arguments, features.arguments);
      evidence.signature = expected.signature_hash == features.signature_hash
                               ? 1
                               : kTuning.names.shared_tokens *
                                     dice_coefficient(expected.signature, features.signature);
    }
    graph_.add_evidence(neighbourhood, to, evidence);
    candidate.score = score_of(evidence);
    if (tier == Tier::kSuffix && names::is_fragment(state_.pool.text(missing.name)))
      candidate.score -= kTuning.scoring.fragment_penalty;
    return candidate;
  }

  /// Whether the function may still exist although nm does not list it, because it is inlined
  /// everywhere as before. Its counts must then not go to an overload.
  bool may_be_unlisted(const MissingFunction& missing) const {
    return state_.build.lacks_inlined() && state_.old_build.functions().empty() &&
           !state_.old[missing.name].has_out_of_line_copy;
  }

  bool may_pair(const MissingFunction& missing, Name to) {
    if (!is_new_function(to) || overrides_.forbids(missing.name, to)) return false;
    // A parallel region resembles the function that it came from, but counts other code.
    if (state_.pool.has_text(missing.name) &&
        names::is_parallel_region(state_.pool.text(missing.name)) !=
            names::is_parallel_region(state_.pool.text(to)))
      return false;
    return !may_be_unlisted(missing) ||
           (missing.tokenized && index_.features(to).whole_hash == missing.expected->whole_hash);
  }

  bool shares_base_name(const MissingFunction& missing, Name to) {
    const Token base = state_.tokenizer.base(to);
    return missing.tokenized && (base == missing.original->base || base == missing.expected->base);
  }

  /// Scoring is the costly part, so a weaker tier is scored only while there are few candidates.
  void collect_candidates(MissingFunction& missing, Tier weakest) {
    const CallGraph::Neighbourhood neighbourhood = graph_.neighbourhood(missing.name);
    std::vector<Name> found;
    missing.is_search_complete = !missing.tokenized || index_.find(*missing.expected, found);
    if (missing.tokenized && missing.expected->whole_hash != missing.original->whole_hash)
      index_.find(*missing.original, found);
    graph_.find_neighbours(neighbourhood, found);

    std::vector<std::tuple<Tier, uint32_t, Name>> ranked;
    for (const Name to : found) {
      if (pairs_.is_taken(to) || !may_pair(missing, to)) continue;
      const Tier tier = shares_base_name(missing, to) ? tier_of(missing, to, index_.features(to))
                                                      : Tier::kStructure;
      if (tier <= weakest) ranked.emplace_back(tier, state_.order.rank(to), to);
    }
    std::ranges::sort(ranked);
    ranked.erase(std::ranges::unique(ranked).begin(), ranked.end());

    std::vector<Candidate> candidates;
    for (const auto& [tier, rank, to] : ranked) {
      if (candidates.size() >= kPairing.candidates_kept && tier != candidates.back().tier) break;
      const Candidate scored = evaluate(missing, neighbourhood, to, tier);
      if (is_plausible(tier, scored.evidence)) candidates.push_back(scored);
    }
    std::ranges::stable_sort(candidates, is_stronger);
    missing.candidates.assign(
        candidates.begin(),
        candidates.begin() + std::min(candidates.size(), kPairing.candidates_kept));
  }

  void collect_candidates(Tier weakest) {
    std::erase_if(missing_,
                  [&](const MissingFunction& missing) { return pairs_.is_paired(missing.name); });
    graph_.refresh();
    const bool has_new_rules = substitutions_.update_rules();
    for (MissingFunction& missing : missing_) {
      if (has_new_rules && missing.tokenized)
        missing.expected.emplace(substitutions_.apply(*missing.tokenized, state_.tokenizer));
      collect_candidates(missing, weakest);
    }
  }

  /// The best candidate that satisfies `is_wanted` among the functions that are now called where
  /// the old function was.
  std::optional<Candidate> best_replacement(const MissingFunction& missing, const auto& is_wanted) {
    const CallGraph::Neighbourhood neighbourhood = graph_.neighbourhood(missing.name);
    std::optional<Candidate> best;
    for (const CallGraph::Neighbourhood::Caller& caller : neighbourhood.callers) {
      for (const Name to : caller.replacements) {
        if (!is_wanted(to) || !may_pair(missing, to)) continue;
        const Candidate scored =
            evaluate(missing, neighbourhood, to,
                     shares_base_name(missing, to) ? Tier::kBaseName : Tier::kStructure);
        if (is_plausible(scored.tier, scored.evidence) && (!best || scored.score > best->score))
          best = scored;
      }
    }
    return best;
  }

  struct Edge {
    MissingFunction* missing;
    const Candidate* candidate;
  };

  std::vector<Edge> edges_by_strength() {
    std::vector<Edge> edges;
    for (MissingFunction& missing : missing_) {
      for (const Candidate& candidate : missing.candidates) edges.push_back({&missing, &candidate});
    }
    std::ranges::stable_sort(edges, [](const Edge& a, const Edge& b) {
      return is_stronger(*a.candidate, *b.candidate);
    });
    return edges;
  }

  /// Accepts candidates from the strongest down, and returns how many. If two candidates score
  /// within the margin, neither is accepted, and the functions involved are reserved for this round
  /// so that no weaker candidate takes them.
  size_t accept_candidates(const Phase& phase) {
    const std::vector<Edge> edges = edges_by_strength();
    std::unordered_map<Name, std::vector<Edge>> by_target;
    for (const Edge& edge : edges) by_target[edge.candidate->to].push_back(edge);

    llvm::DenseSet<uint64_t> reserved_old;
    llvm::DenseSet<uint64_t> reserved_new;
    size_t accepted = 0;
    for (const Edge& edge : edges) {
      const Candidate& candidate = *edge.candidate;
      if (candidate.tier > phase.weakest) break;
      if (pairs_.is_paired(edge.missing->name) || pairs_.is_taken(candidate.to)) continue;
      if (candidate.tier >= Tier::kBaseName && candidate.score < phase.floor) continue;
      if (!edge.missing->is_search_complete && candidate.tier >= Tier::kTemplateArguments &&
          candidate.evidence.callers <= 0)
        continue;
      const auto is_close = [&](const Candidate& other) {
        return &other != &candidate && other.tier == candidate.tier &&
               candidate.score - other.score < phase.margin;
      };
      const bool old_is_reserved = !reserved_old.insert(names::index(edge.missing->name)).second;
      const bool new_is_reserved = !reserved_new.insert(names::index(candidate.to)).second;
      const bool is_ambiguous =
          old_is_reserved || new_is_reserved ||
          llvm::any_of(edge.missing->candidates,
                       [&](const Candidate& other) {
                         return is_close(other) && !pairs_.is_taken(other.to);
                       }) ||
          llvm::any_of(by_target[candidate.to], [&](const Edge& other) {
            return is_close(*other.candidate) && !pairs_.is_paired(other.missing->name);
          });
      if (is_ambiguous) continue;
      accept(*edge.missing, candidate);
      ++accepted;
    }
    return accepted;
  }

  void accept(const MissingFunction& missing, const Candidate& candidate) {
    pairs_.add(missing.name, candidate.to, candidate.tier);
    Pairs::Explanation& explanation = pairs_.explanations[missing.name] = {.chosen = candidate};
    for (const Candidate& rival : missing.candidates) {
      if (rival.to != candidate.to && explanation.rivals.size() < kPairing.rivals_reported)
        explanation.rivals.push_back(rival);
    }
    const auto is_unlisted = [&](Name to) {
      return to != candidate.to && std::ranges::count(explanation.rivals, to, &Candidate::to) == 0;
    };
    if (const std::optional<Candidate> rival = best_replacement(missing, is_unlisted))
      explanation.rivals.push_back(*rival);
    if (!missing.tokenized) return;
    std::set<std::string> used;
    if (candidate.tier >= Tier::kSubstitution)
      substitutions_.apply(*missing.tokenized, state_.tokenizer, &used);
    explanation.substitutions.assign(used.begin(), used.end());
    if (candidate.tier != Tier::kFolded) learn(*missing.tokenized, candidate.to);
  }

  /// Reports as ambiguous the functions that still have candidates.
  void explain_ambiguous() {
    std::unordered_map<Name, std::vector<Name>> contenders;
    for (const MissingFunction& missing : missing_) {
      if (missing.candidates.empty()) continue;
      std::vector<Name>& others = contenders[missing.candidates.front().to];
      if (others.size() <= kPairing.rivals_reported) others.push_back(missing.name);
    }
    for (const MissingFunction& missing : missing_) {
      if (missing.candidates.empty()) continue;
      Pairs::Explanation& explanation =
          pairs_.explanations[missing.name] = {.rivals = missing.candidates, .is_ambiguous = true};
      explanation.contenders = contenders[missing.candidates.front().to];
      std::erase(explanation.contenders, missing.name);
    }
  }

  /// Pairs an old function with an already paired function of the same base name if its callers now
  /// call that instead, as when two overloads were merged.
  void fold() {
    for (int round = 0, folded = 1; round < kPairing.folding_rounds && std::exchange(folded, 0) > 0;
         ++round) {
      for (const MissingFunction& missing : missing_) {
        if (pairs_.is_paired(missing.name)) continue;
        std::optional<Candidate> best = best_replacement(
            missing, [&](Name to) { return pairs_.is_taken(to) && shares_base_name(missing, to); });
        if (!best || best->evidence.call_sites < kPairing.min_folded_call_sites) continue;
        best->tier = Tier::kFolded;
        accept(missing, *best);
        ++folded;
      }
      graph_.refresh();
    }
  }

  MatchState& state_;
  Pairs& pairs_;
  const Overrides& overrides_;
  CallGraph graph_;
  BaseNameIndex index_;
  Substitutions substitutions_;
  std::vector<MissingFunction> missing_;
};

}  // namespace

void pair_functions(MatchState& state, const Overrides& overrides, const Warn& warn) {
  for (const auto& [from, forced] : overrides.forced()) {
    if (!state.old.has(from)) {
      warn(concat(forced.origin, ": the profile does not have ", excerpt(state.pool.label(from))));
    } else if (state.build.find(forced.to) == nullptr) {
      warn(concat(forced.origin, ": the symbols do not have ",
                  excerpt(state.pool.label(forced.to))));
    }
  }
  bool has_missing = false;
  for (const OldProgram::Function& function : state.old.functions()) {
    if (const auto forced = overrides.forced().find(function.name);
        forced != overrides.forced().end()) {
      state.pairs.add(function.name, forced->second.to, Tier::kForced);
    } else if (state.build.find(function.name) != nullptr) {
      state.pairs.add(function.name, function.name, Tier::kSameName);
    } else {
      has_missing = true;
    }
  }
  if (has_missing) Pairer(state, overrides).run();
}

}  // namespace profpipe::match
