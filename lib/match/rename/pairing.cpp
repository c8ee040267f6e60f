#include "match/rename/pairing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "match/rename/copies.h"
#include "match/rename/prefixes.h"
#include "match/rename/replacements.h"
#include "match/rename/search.h"
#include "match/rename/substitutions.h"
#include "match/rename/tuning.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

constexpr const auto& kPairing = kRenameTuning.pairing;

using Phase = RenameTuning::Pairing::Phase;

class Pairer {
 public:
  /// `missing` is sorted by name. A candidate below `min_confidence` is not accepted.
  Pairer(MatchState& state, const Overrides& overrides, const std::vector<Name>& missing,
         float min_confidence)
      : state_(state),
        pairs_(state.pairs),
        min_confidence_(min_confidence),
        graph_(state),
        search_(state, overrides, graph_),
        replacements_(state, graph_, search_, min_confidence) {
    for (const Name name : missing) functions_.push_back({name});
    for_each_index(functions_.size(), state.threads, [&](size_t i, unsigned) {
      MissingFunction& function = functions_[i];
      if (!state.pool.has_text(function.name)) return;
      function.tokenized = state.tokenizer.tokenize(function.name);
      function.expected = function.original.emplace(*function.tokenized);
    });
    for (MissingFunction& function : functions_) unpaired_.push_back(&function);
    learn_from_all_pairs();
  }

  void run() {
    for (const Phase& phase : kPairing.phases) run(phase);
    for (int round = 0; round < kPairing.splitting_rounds; ++round) {
      if (split() + fold() == 0) break;
      run(kPairing.phases.back());
    }
    collect_candidates(Tier::kStructure);
    explain_unpaired();
  }

 private:
  void run(const Phase& phase) {
    for (int round = 0; round < phase.max_rounds; ++round) {
      collect_candidates(phase.weakest);
      if (accept_candidates(phase) <= unpaired_.size() / kPairing.unpaired_per_gain) break;
    }
  }

  void learn(const TokenizedName& from, Name to) {
    if (state_.pool.has_text(to)) substitutions_.observe(from, state_.tokenizer.tokenize(to));
  }

  void learn_from_all_pairs() {
    for (const OldProgram::Function& function : state_.old.functions()) {
      if (pairs_.is_paired(function.name) && state_.pool.has_text(function.name) &&
          pairs_.tier(function.name) != Tier::kPrefix)
        learn(state_.tokenizer.tokenize(function.name), pairs_.target(function.name));
    }
  }

  /// Brings the candidates of the unpaired functions up to date.
  void collect_candidates(Tier weakest) {
    if (std::exchange(collected_, weakest) == weakest) return;
    std::erase_if(unpaired_,
                  [&](const MissingFunction* missing) { return pairs_.is_paired(missing->name); });
    if (unpaired_.empty()) return;
    graph_.refresh();
    const bool has_new_rules = substitutions_.update_rules();
    for_each_index(unpaired_.size(), state_.threads, [&](size_t i, unsigned) {
      MissingFunction& missing = *unpaired_[i];
      if (has_new_rules && missing.tokenized)
        missing.expected.emplace(substitutions_.apply(*missing.tokenized, state_.tokenizer));
      search_.collect(missing, weakest);
    });
  }

  struct Edge {
    MissingFunction* missing;
    const Candidate* candidate;
  };

  /// The candidates that are confident enough to be accepted if they have no rival.
  std::vector<Edge> edges_by_strength() const {
    std::vector<Edge> edges;
    for (MissingFunction* missing : unpaired_) {
      for (const Candidate& candidate : missing->candidates) {
        if (candidate.confidence >= min_confidence_) edges.push_back({missing, &candidate});
      }
    }
    std::ranges::stable_sort(edges, [](const Edge& a, const Edge& b) {
      return is_stronger(*a.candidate, *b.candidate);
    });
    return edges;
  }

  /// The lead of a candidate over the best rival of its tier for either of its functions.
  float lead_of(const Edge& edge, const std::vector<Edge>& same_target) const {
    float lead = kNoRival;
    const auto compare = [&](const Candidate& other) {
      if (&other != edge.candidate && other.tier == edge.candidate->tier)
        lead = std::min(lead, edge.candidate->score - other.score);
    };
    for (const Candidate& other : edge.missing->candidates) {
      if (!pairs_.is_taken(other.to) && !replacements_.divide_callers(*edge.candidate, other))
        compare(other);
    }
    for (const Edge& other : same_target) {
      // If both old functions can be folded into the new one, they do not compete for it.
      const bool is_merge = edge.candidate->tier == Tier::kStructure &&
                            has_taken_calls(*edge.candidate) && has_taken_calls(*other.candidate);
      if (!pairs_.is_paired(other.missing->name) && !is_merge) compare(*other.candidate);
    }
    return lead;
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
      Candidate candidate = *edge.candidate;
      if (candidate.tier > phase.weakest) break;
      if (pairs_.is_paired(edge.missing->name) || pairs_.is_taken(candidate.to)) continue;
      if (candidate.tier >= Tier::kBaseName && candidate.score < phase.floor) continue;
      if (!edge.missing->is_search_complete && candidate.tier >= Tier::kTemplateArguments &&
          candidate.evidence.callers <= 0)
        continue;
      const bool old_is_reserved = !reserved_old.insert(names::index(edge.missing->name)).second;
      const bool new_is_reserved = !reserved_new.insert(names::index(candidate.to)).second;
      if (old_is_reserved || new_is_reserved) continue;
      const float lead = lead_of(edge, by_target[candidate.to]);
      candidate.confidence = confidence_of(candidate, lead);
      if (lead < phase.margin || candidate.confidence < min_confidence_) continue;
      accept(*edge.missing, candidate);
      ++accepted;
    }
    return accepted;
  }

  void accept(const MissingFunction& missing, const Candidate& candidate) {
    const bool is_first = !pairs_.is_paired(missing.name);
    pairs_.add(missing.name, candidate.to, candidate.tier);
    collected_ = Tier::kNone;
    Pairs::Explanation& explanation = pairs_.explanations[missing.name];
    explanation.chosen.push_back(candidate);
    std::erase_if(explanation.rivals,
                  [&](const Candidate& rival) { return rival.to == candidate.to; });
    if (!is_first) return;

    for (const Candidate& rival : missing.candidates) {
      if (rival.to != candidate.to && explanation.rivals.size() < kPairing.rivals_reported)
        explanation.rivals.push_back(rival);
    }
    const auto is_unlisted = [&](Name to) {
      return to != candidate.to && std::ranges::count(explanation.rivals, to, &Candidate::to) == 0;
    };
    if (const std::optional<Candidate> rival = replacements_.best(missing, is_unlisted))
      explanation.rivals.push_back(*rival);
    if (!missing.tokenized || candidate.tier >= Tier::kSplit) return;
    std::set<std::string> used;
    if (candidate.tier >= Tier::kSubstitution)
      substitutions_.apply(*missing.tokenized, state_.tokenizer, &used);
    explanation.substitutions.assign(used.begin(), used.end());
    learn(*missing.tokenized, candidate.to);
  }

  /// Accepts a candidate that only a close rival had held back, if it alone is called in place of
  /// the old function. Returns whether it did.
  bool break_tie(const MissingFunction& missing, const Candidate& part) {
    const auto same = std::ranges::find(missing.candidates, part.to, &Candidate::to);
    if (same == missing.candidates.end() || same->confidence < min_confidence_ ||
        same->evidence.call_sites <= kPairing.min_folded_call_sites || pairs_.is_taken(part.to))
      return false;
    Candidate chosen = *same;
    chosen.confidence = std::min(chosen.confidence, part.confidence);
    accept(missing, chosen);
    return true;
  }

  /// Gives an old function more successors if its callers now call several functions in its place.
  /// Returns how many pairs that adds.
  size_t split() {
    graph_.refresh();
    std::vector<std::vector<Candidate>> parts(functions_.size());
    for_each_index(functions_.size(), state_.threads,
                   [&](size_t i, unsigned) { parts[i] = replacements_.parts(functions_[i]); });
    size_t added = 0;
    for (const auto& [missing, found] : llvm::zip(functions_, parts)) {
      if (found.size() + pairs_.successors(missing.name).size() < 2) {
        if (!found.empty() && break_tie(missing, found.front())) ++added;
        continue;
      }
      for (Candidate& part : found) {
        if (pairs_.is_taken(part.to)) continue;
        part.tier = Tier::kSplit;
        accept(missing, part);
        ++added;
      }
    }
    return added;
  }

  /// Pairs the old functions that were merged into others. Returns how many pairs that adds.
  size_t fold() {
    size_t added = 0;
    for (const MissingFunction* missing : unpaired_) {
      if (pairs_.is_paired(missing->name)) continue;
      std::optional<Candidate> best = replacements_.merged_into(*missing);
      if (!best) continue;
      best->tier = Tier::kFolded;
      accept(*missing, *best);
      ++added;
    }
    return added;
  }

  /// Lists the candidates of the functions that remain. If one of them would have been accepted but
  /// for a rival, the function is ambiguous.
  void explain_unpaired() {
    std::erase_if(unpaired_,
                  [](const MissingFunction* missing) { return missing->candidates.empty(); });
    std::unordered_map<Name, std::vector<Name>> contenders;
    for (const MissingFunction* missing : unpaired_) {
      std::vector<Name>& others = contenders[missing->candidates.front().to];
      if (others.size() <= kPairing.rivals_reported) others.push_back(missing->name);
    }
    for (const MissingFunction* missing : unpaired_) {
      Pairs::Explanation& explanation = pairs_.explanations[missing->name];
      explanation.rivals = missing->candidates;
      explanation.is_ambiguous = llvm::any_of(missing->candidates, [&](const Candidate& candidate) {
        return candidate.confidence >= min_confidence_;
      });
      explanation.contenders = contenders[missing->candidates.front().to];
      std::erase(explanation.contenders, missing->name);
    }
  }

  MatchState& state_;
  Pairs& pairs_;
  float min_confidence_;
  CallGraph graph_;
  CandidateSearch search_;
  Replacements replacements_;
  Substitutions substitutions_;
  std::vector<MissingFunction> functions_;
  std::vector<MissingFunction*> unpaired_;  // As of the last collection of candidates.
  Tier collected_ = Tier::kNone;  // The weakest tier of the candidates, or kNone if they are stale.
};

void add_forced_pairs(MatchState& state, const Overrides& overrides, const Warn& warn) {
  for (const Overrides::Forced& forced : overrides.forced()) {
    if (!state.old.has(forced.from)) {
      warn(concat(forced.origin, ": the profile does not have ",
                  excerpt(state.pool.label(forced.from))));
      continue;
    }
    if (state.build.find(forced.to) == nullptr) {
      warn(concat(forced.origin, ": the symbols do not have ",
                  excerpt(state.pool.label(forced.to))));
    }
    state.pairs.add(forced.from, forced.to, Tier::kForced);
  }
}

/// Pairs the functions that follow a rule for prefixes, and removes them from `missing`.
void add_prefixed_pairs(MatchState& state, const Overrides& overrides, std::vector<Name>& missing) {
  std::vector<Name> old_names;
  std::ranges::copy_if(missing, std::back_inserter(old_names),
                       [&](Name name) { return state.pool.has_text(name); });
  std::vector<Name> new_names;
  for (const Build::Function& function : state.build.functions()) {
    if (state.pool.has_text(function.name)) new_names.push_back(function.name);
  }
  for (const PrefixRule& rule : find_prefix_rules(old_names, new_names, state.pool)) {
    for (const auto& [from, to] : rule.pairs) {
      // Only the symbol table gets a prefix, so the inlined copies have already taken the bare
      // name.
      if (state.pairs.is_paired(from) || (state.pairs.is_taken(to) && !rule.to.empty()) ||
          overrides.forbids(from, to))
        continue;
      state.pairs.add(from, to, Tier::kPrefix);
      state.pairs.explanations[from] = {
          .chosen = {{.to = to,
                      .tier = Tier::kPrefix,
                      .confidence = kRenameTuning.confidence.ceiling}},
          .substitutions = {concat(rule.from, "* -> ", rule.to, "*")}};
    }
  }
  std::erase_if(missing, [&](Name name) { return state.pairs.is_paired(name); });
}

void remove_doubtful_pairs(Pairs& pairs, const std::vector<Name>& functions, float min_confidence) {
  for (const Name from : functions) {
    const auto found = pairs.explanations.find(from);
    if (found == pairs.explanations.end()) continue;
    Pairs::Explanation& why = found->second;
    const auto doubtful = std::ranges::stable_partition(
        why.chosen, [&](const Candidate& chosen) { return chosen.confidence >= min_confidence; });
    for (const Candidate& candidate : doubtful) pairs.remove(from, candidate.to);
    why.rivals.insert(why.rivals.begin(), doubtful.begin(), doubtful.end());
    why.chosen.erase(doubtful.begin(), doubtful.end());
  }
}

}  // namespace

void pair_same_names(MatchState& state) {
  for (const OldProgram::Function& function : state.old.functions()) {
    if (!state.pairs.is_paired(function.name) && state.build.find(function.name) != nullptr)
      state.pairs.add(function.name, function.name, Tier::kSameName);
  }
}

void pair_functions(MatchState& state, const Overrides& overrides, const Warn& warn,
                    float min_confidence) {
  add_forced_pairs(state, overrides, warn);
  pair_same_names(state);
  std::vector<Name> missing;
  for (const OldProgram::Function& function : state.old.functions()) {
    // A function that the old symbols lack belongs to another module, so it was not renamed. That
    // does not follow from a mere list of names, which may omit inlined functions.
    if (!state.pairs.is_paired(function.name) &&
        (!state.old_build.has_locations() || state.old_build.find(function.name) != nullptr))
      missing.push_back(function.name);
  }

  std::vector<Name> unpaired = missing;
  if (!unpaired.empty()) add_prefixed_pairs(state, overrides, unpaired);
  // Pairs are evidence for each other, so a stricter limit is applied only at the end. It then
  // leaves exactly those pairs of the default result that reach it.
  if (!unpaired.empty())
    Pairer(state, overrides, unpaired, std::min(min_confidence, kRenameTuning.confidence.minimum))
        .run();
  pair_copies(state, overrides, min_confidence);
  remove_doubtful_pairs(state.pairs, missing, min_confidence);
}

}  // namespace profpipe::match
