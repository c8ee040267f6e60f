#include "match/pairing.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <optional>

#include "match/call_graph.h"
#include "match/namesakes.h"
#include "match/substitutions.h"
#include "names/suffix.h"

namespace profpipe::match {
namespace {

constexpr size_t kClaimsKept = 6;
constexpr size_t kRivalsReported = 4;
constexpr int kFoldingRounds = 4;
constexpr float kFragmentHandicap = 10;  // So that "f.cold" does not keep "f.llvm.1" from "f".

/// A round that pairs fewer than one orphan in so many ends its stage.
constexpr size_t kOrphansPerGain = 500;

/// How sure a round has to be.
struct Stage {
  Tier weakest;
  float margin;  // Over the next claim of the same tier.
  float floor;   // For a claim by base name.
  int most_rounds;
};

constexpr std::array<Stage, 5> kStages = {{
    {Tier::kBaseName, 2, 3, 2},
    {Tier::kBaseName, 1, 1, 6},
    {Tier::kBaseName, 0.3F, 1, 4},
    {Tier::kStructure, 0.3F, 0, 6},
    {Tier::kStructure, 0.01F, -100, 4},
}};

/// An old function whose name is gone.
struct Orphan {
  Name name;
  std::optional<Form> form;
  std::optional<Looks> as_it_was;
  std::optional<Looks> as_expected;  // After the substitutions.
  std::vector<Claim> claims = {};    // The strongest first.
  bool has_all_namesakes = true;     // Otherwise the best of them may be unseen.
};

class Pairer {
 public:
  Pairer(Programs& programs, const Overrides& overrides)
      : programs_(programs),
        pairs_(programs.pairs),
        overrides_(overrides),
        graph_(programs),
        namesakes_(programs, candidates()) {
    for (const OldProgram::Function& function : programs.old.functions()) {
      const bool has_text = programs.pool.has_text(function.name);
      const std::optional<Form> form =
          has_text ? std::optional(programs.lexicon.form(function.name)) : std::nullopt;
      if (pairs_.is_paired(function.name)) {
        if (form) learn(*form, pairs_.target(function.name));
      } else if (may_be_renamed(function.name)) {
        orphans_.push_back(
            {function.name, form, std::optional<Looks>(form), std::optional<Looks>(form)});
      }
    }
  }

  void run() {
    Tier gathered = Tier::kNone;  // How far down the claims go, if they are up to date.
    for (const Stage& stage : kStages) {
      for (int round = 0; round < stage.most_rounds; ++round) {
        if (gathered != stage.weakest) gather_claims(stage.weakest);
        const size_t granted = grant_claims(stage);
        gathered = granted == 0 ? stage.weakest : Tier::kNone;
        if (granted <= orphans_.size() / kOrphansPerGain) break;
      }
    }
    if (gathered == Tier::kNone) gather_claims(Tier::kStructure);
    explain_leftovers();
    fold();
  }

 private:
  /// What the old symbols lack is in another module, unless they are a list without inlined
  /// functions.
  bool may_be_renamed(Name name) const {
    return !programs_.old_build.has_outlines() || programs_.old_build.find(name) != nullptr;
  }

  bool is_candidate(Name name) const {
    const Build::Function* function = programs_.build.find(name);
    return function != nullptr && programs_.pool.has_text(name) &&
           programs_.old_build.find(name) == nullptr &&
           names::profile_name(programs_.pool.text(name)).size() ==
               programs_.pool.text(name).size();
  }

  std::vector<Name> candidates() const {
    std::vector<Name> names;
    for (const Build::Function& function : programs_.build.functions()) {
      if (!pairs_.is_taken(function.name) && is_candidate(function.name))
        names.push_back(function.name);
    }
    std::ranges::sort(names, std::cref(programs_.order));
    return names;
  }

  void learn(const Form& from, Name to) {
    if (programs_.pool.has_text(to)) substitutions_.observe(from, programs_.lexicon.form(to));
  }

  /// For a namesake.
  Tier tier_of(const Orphan& orphan, Name to, const Looks& looks) const {
    const auto stem = [&](Name name) { return names::without_suffixes(programs_.pool.text(name)); };

    if (looks.name_hash == orphan.as_it_was->name_hash)
      return stem(to) == stem(orphan.name) ? Tier::kSuffix : Tier::kSignature;
    if (looks.name_hash == orphan.as_expected->name_hash) return Tier::kSubstitution;
    const bool has_same_arguments = looks.arguments_hash == orphan.as_it_was->arguments_hash ||
                                    looks.arguments_hash == orphan.as_expected->arguments_hash;
    return has_same_arguments && !looks.arguments.empty() ? Tier::kTemplateArguments
                                                          : Tier::kBaseName;
  }

  Claim claim(const Orphan& orphan, const CallGraph::Surroundings& around, Name to, Tier tier) {
    const Looks& looks = namesakes_.looks(to);
    Claim claim{to, tier};
    Evidence& evidence = claim.evidence;
    if (orphan.as_expected) {
      const Looks& expected = *orphan.as_expected;
      const auto likeness = [&](Token a, Token b) {
        return a == kNoToken || b == kNoToken ? static_cast<float>(a == b)
                                              : programs_.lexicon.likeness(a, b);
      };
      evidence.base_name = claim.tier == Tier::kStructure ? likeness(expected.base, looks.base) : 1;
      evidence.scope = 0.6F * likeness(expected.inner_scope, looks.inner_scope) +
                       0.4F * overlap(expected.scope, looks.scope);
      evidence.arguments = expected.arguments_hash == looks.arguments_hash
                               ? 1
                               : 0.95F * overlap(expected.arguments, looks.arguments);
      evidence.signature = expected.signature_hash == looks.signature_hash
                               ? 1
                               : 0.95F * overlap(expected.signature, looks.signature);
    }
    graph_.weigh(around, to, evidence);
    claim.score = score_of(evidence);
    if (tier == Tier::kSuffix && names::is_fragment(programs_.pool.text(orphan.name)))
      claim.score -= kFragmentHandicap;
    return claim;
  }

  /// It may still be there, inlined as before, and an overload must not get its samples.
  bool may_be_unseen(const Orphan& orphan) const {
    return programs_.build.lacks_inlined() && programs_.old_build.functions().empty() &&
           !programs_.old[orphan.name].stood_alone;
  }

  bool may_claim(const Orphan& orphan, Name to) {
    if (!is_candidate(to) || overrides_.forbids(orphan.name, to)) return false;
    return !may_be_unseen(orphan) ||
           (orphan.form && namesakes_.looks(to).whole_hash == orphan.as_expected->whole_hash);
  }

  bool is_namesake(const Orphan& orphan, Name to) {
    const Token base = programs_.lexicon.base(to);
    return orphan.form && (base == orphan.as_it_was->base || base == orphan.as_expected->base);
  }

  /// Weighing is the costly part, so a weaker tier is weighed only while there are few claims.
  void gather_claims(Orphan& orphan, Tier weakest) {
    const CallGraph::Surroundings around = graph_.surroundings(orphan.name);
    std::vector<Name> found;
    orphan.has_all_namesakes = !orphan.form || namesakes_.find(*orphan.as_expected, found);
    if (orphan.form && orphan.as_expected->whole_hash != orphan.as_it_was->whole_hash)
      namesakes_.find(*orphan.as_it_was, found);
    graph_.find_neighbours(around, found);

    std::vector<std::tuple<Tier, uint32_t, Name>> offers;
    for (const Name to : found) {
      if (pairs_.is_taken(to) || !may_claim(orphan, to)) continue;
      const Tier tier =
          is_namesake(orphan, to) ? tier_of(orphan, to, namesakes_.looks(to)) : Tier::kStructure;
      if (tier <= weakest) offers.emplace_back(tier, programs_.order.rank(to), to);
    }
    std::ranges::sort(offers);
    offers.erase(std::ranges::unique(offers).begin(), offers.end());

    std::vector<Claim> claims;
    for (const auto& [tier, rank, to] : offers) {
      if (claims.size() >= kClaimsKept && tier != claims.back().tier) break;
      const Claim made = claim(orphan, around, to, tier);
      if (is_plausible(tier, made.evidence)) claims.push_back(made);
    }
    std::ranges::stable_sort(claims, is_stronger);
    orphan.claims.assign(claims.begin(), claims.begin() + std::min(claims.size(), kClaimsKept));
  }

  void gather_claims(Tier weakest) {
    std::erase_if(orphans_, [&](const Orphan& orphan) { return pairs_.is_paired(orphan.name); });
    graph_.refresh();
    const bool has_new_rules = substitutions_.conclude();
    for (Orphan& orphan : orphans_) {
      if (has_new_rules && orphan.form)
        orphan.as_expected.emplace(substitutions_.apply(*orphan.form, programs_.lexicon));
      gather_claims(orphan, weakest);
    }
  }

  /// The best claim, of those that `is_wanted`, on a function that is called where the orphan was.
  std::optional<Claim> claim_in_its_place(const Orphan& orphan, const auto& is_wanted) {
    const CallGraph::Surroundings around = graph_.surroundings(orphan.name);
    std::optional<Claim> best;
    for (const CallGraph::Surroundings::Caller& caller : around.callers) {
      for (const Name to : caller.in_its_place) {
        if (!is_wanted(to) || !may_claim(orphan, to)) continue;
        const Claim made =
            claim(orphan, around, to, is_namesake(orphan, to) ? Tier::kBaseName : Tier::kStructure);
        if (is_plausible(made.tier, made.evidence) && (!best || made.score > best->score))
          best = made;
      }
    }
    return best;
  }

  struct Edge {
    Orphan* orphan;
    const Claim* claim;
  };

  std::vector<Edge> edges_by_strength() {
    std::vector<Edge> edges;
    for (Orphan& orphan : orphans_) {
      for (const Claim& claim : orphan.claims) edges.push_back({&orphan, &claim});
    }
    std::ranges::stable_sort(
        edges, [](const Edge& a, const Edge& b) { return is_stronger(*a.claim, *b.claim); });
    return edges;
  }

  /// Goes through the claims from the strongest. One that is too close to call holds both its ends
  /// for this round, so that no weaker claim takes them. Returns how many were granted.
  size_t grant_claims(const Stage& stage) {
    const std::vector<Edge> edges = edges_by_strength();
    std::unordered_map<Name, std::vector<Edge>> by_target;
    for (const Edge& edge : edges) by_target[edge.claim->to].push_back(edge);

    llvm::DenseSet<uint64_t> held_old;
    llvm::DenseSet<uint64_t> held_new;
    size_t granted = 0;
    for (const Edge& edge : edges) {
      const Claim& claim = *edge.claim;
      if (claim.tier > stage.weakest) break;
      if (pairs_.is_paired(edge.orphan->name) || pairs_.is_taken(claim.to)) continue;
      if (claim.tier >= Tier::kBaseName && claim.score < stage.floor) continue;
      if (!edge.orphan->has_all_namesakes && claim.tier >= Tier::kTemplateArguments &&
          claim.evidence.callers <= 0)
        continue;
      const auto is_close = [&](const Claim& other) {
        return &other != &claim && other.tier == claim.tier &&
               claim.score - other.score < stage.margin;
      };
      const bool old_is_held = !held_old.insert(names::index(edge.orphan->name)).second;
      const bool new_is_held = !held_new.insert(names::index(claim.to)).second;
      const bool is_contested =
          old_is_held || new_is_held ||
          llvm::any_of(
              edge.orphan->claims,
              [&](const Claim& other) { return is_close(other) && !pairs_.is_taken(other.to); }) ||
          llvm::any_of(by_target[claim.to], [&](const Edge& other) {
            return is_close(*other.claim) && !pairs_.is_paired(other.orphan->name);
          });
      if (is_contested) continue;
      grant(*edge.orphan, claim);
      ++granted;
    }
    return granted;
  }

  void grant(const Orphan& orphan, const Claim& claim) {
    pairs_.add(orphan.name, claim.to, claim.tier);
    Pairs::Explanation& explanation = pairs_.explanations[orphan.name] = {.chosen = claim};
    for (const Claim& rival : orphan.claims) {
      if (rival.to != claim.to && explanation.rivals.size() < kRivalsReported)
        explanation.rivals.push_back(rival);
    }
    const auto is_unnoticed = [&](Name to) {
      return to != claim.to && std::ranges::count(explanation.rivals, to, &Claim::to) == 0;
    };
    if (const std::optional<Claim> rival = claim_in_its_place(orphan, is_unnoticed))
      explanation.rivals.push_back(*rival);
    if (!orphan.form) return;
    std::set<std::string> used;
    if (claim.tier >= Tier::kSubstitution)
      substitutions_.apply(*orphan.form, programs_.lexicon, &used);
    explanation.substitutions.assign(used.begin(), used.end());
    if (claim.tier != Tier::kFolded) learn(*orphan.form, claim.to);
  }

  void explain_leftovers() {
    std::unordered_map<Name, std::vector<Name>> contenders;
    for (const Orphan& orphan : orphans_) {
      if (orphan.claims.empty()) continue;
      std::vector<Name>& others = contenders[orphan.claims.front().to];
      if (others.size() <= kRivalsReported) others.push_back(orphan.name);
    }
    for (const Orphan& orphan : orphans_) {
      if (orphan.claims.empty()) continue;
      Pairs::Explanation& explanation =
          pairs_.explanations[orphan.name] = {.rivals = orphan.claims, .is_ambiguous = true};
      explanation.contenders = contenders[orphan.claims.front().to];
      std::erase(explanation.contenders, orphan.name);
    }
  }

  /// A function was folded into a namesake if its callers now call that in its place.
  void fold() {
    for (int round = 0, folded = 1; round < kFoldingRounds && std::exchange(folded, 0) > 0;
         ++round) {
      for (const Orphan& orphan : orphans_) {
        if (pairs_.is_paired(orphan.name)) continue;
        std::optional<Claim> best = claim_in_its_place(
            orphan, [&](Name to) { return pairs_.is_taken(to) && is_namesake(orphan, to); });
        if (!best || best->evidence.call_sites < 0.5F) continue;
        best->tier = Tier::kFolded;
        grant(orphan, *best);
        ++folded;
      }
      graph_.refresh();
    }
  }

  Programs& programs_;
  Pairs& pairs_;
  const Overrides& overrides_;
  CallGraph graph_;
  Namesakes namesakes_;
  Substitutions substitutions_;
  std::vector<Orphan> orphans_;
};

}  // namespace

void pair_functions(Programs& programs, const Overrides& overrides, const Warn& warn) {
  for (const auto& [from, forced] : overrides.forced()) {
    if (!programs.old.has(from)) {
      warn(
          concat(forced.place, ": the profile does not have ", excerpt(programs.pool.label(from))));
    } else if (programs.build.find(forced.to) == nullptr) {
      warn(concat(forced.place, ": the symbols do not have ",
                  excerpt(programs.pool.label(forced.to))));
    }
  }
  bool has_orphans = false;
  for (const OldProgram::Function& function : programs.old.functions()) {
    if (const auto forced = overrides.forced().find(function.name);
        forced != overrides.forced().end()) {
      programs.pairs.add(function.name, forced->second.to, Tier::kForced);
    } else if (programs.build.find(function.name) != nullptr) {
      programs.pairs.add(function.name, function.name, Tier::kSameName);
    } else {
      has_orphans = true;
    }
  }
  if (has_orphans) Pairer(programs, overrides).run();
}

}  // namespace profpipe::match
