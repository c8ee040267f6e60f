#include "match/instr/transfer.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

#include "match/instr/cases.h"
#include "match/instr/loop_votes.h"
#include "match/instr/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kScoring = kInstrTuning.scoring;
constexpr const auto& kBlending = kInstrTuning.blending;
using Kind = Layout::SiteKind;

struct Match {
  const OldSite* old;
  Likeness likeness;
  bool is_same_site;  // In a predecessor, it has the same line and was inlined by the same calls.
};

/// How often a branch took its first edge, or a select its first value.
double first_share(const OldSite& old) {
  const Layout::Site& site = old.site();
  if (site.kind == Kind::kSelect) {
    return std::min(1.0, static_cast<double>(old.function->record->counters[site.index]) /
                             static_cast<double>(old.count()));
  }
  const auto& edges = old.function->flow.edges[site.block];
  const auto first = static_cast<double>(edges[0]);
  return edges[0] == 0 && edges[1] == 0 ? 0.5 : first / (first + static_cast<double>(edges[1]));
}

class Transferrer {
 public:
  Transferrer(const TransferProblem& problem, const SiteIndex& index)
      : problem_(problem), layout_(problem.layout), index_(index) {
    result_.is_doubtful.resize(layout_.blocks.size());
    for (const Layout::Block& block : layout_.blocks) {
      result_.floors.emplace_back(block.edges.size());
      result_.probabilities.emplace_back();
      for (const Layout::Edge& edge : block.edges)
        result_.probabilities.back().push_back(edge.probability / double{Layout::kCertain});
    }
    for (const ProfiledFunction* old : problem.predecessors) {
      if (twin_ == nullptr && have_same_graph(*old->layout, layout_)) twin_ = old;
    }
  }

  Transfer run(const std::vector<SiteFeatures>& sites) && {
    for (const SiteFeatures& site : sites) result_.sites.push_back(carry(site));
    result_.trips =
        loop_votes_.bounds(problem_.predecessors.empty() ? nullptr : problem_.predecessors.front());
    return std::move(result_);
  }

 private:
  /// The candidates, the best first.
  std::vector<Match> find_matches(const SiteFeatures& site) const {
    std::vector<Match> matches;
    llvm::DenseSet<const OldSite*> seen;
    const auto consider = [&](const OldSite& old) {
      if (!are_comparable(old.site().kind, site.site->kind) || !seen.insert(&old).second) return;
      Likeness likeness = compare_sites(old.features, site);
      likeness.score += kScoring.per_doubling * static_cast<float>(std::bit_width(old.count()));
      const bool is_in_predecessor = llvm::is_contained(problem_.predecessors, old.function);
      if (is_in_predecessor) likeness.score += kScoring.predecessor;
      if (old.function == twin_ &&
          &old.site() - twin_->layout->sites.data() == site.site - layout_.sites.data())
        likeness.score += kScoring.same_position;
      matches.push_back({&old, likeness, is_in_predecessor && have_same_lines(old.features, site)});
    };
    for (const ProfiledFunction* old : problem_.predecessors)
      index_.visit_function(*old, site.lines.back().offset, consider);
    for (const SourceLine& line : llvm::ArrayRef(site.lines).take_front(kInstrTuning.search.frames))
      index_.visit_copies(line, consider);
    for (const ProfiledFunction* old : problem_.relatives) index_.visit_function(*old, 0, consider);
    if (!matches.empty()) {
      std::swap(matches.front(), *std::ranges::max_element(matches, {}, [](const Match& match) {
                  return match.likeness.score;
                }));
    }
    return matches;
  }

  double blend(const std::vector<Match>& matches, double prior) const {
    const float best = matches.empty() ? kBlending.prior : matches.front().likeness.score;
    const bool is_sure = best >= kBlending.certain;
    const auto weight_of = [&](float score) {
      return std::exp(kBlending.sharpness * (score - best));
    };
    double total = is_sure ? 0 : weight_of(kBlending.prior);
    double first = total * prior;
    for (const auto& [old, likeness, is_same_site] : matches) {
      const bool is_other_copy = matches.front().is_same_site && !is_same_site;
      if (is_sure && (is_other_copy || likeness.score < best - kBlending.margin)) continue;
      const double weight = weight_of(likeness.score);
      total += weight;
      first += weight * (likeness.is_inverted ? 1 - first_share(*old) : first_share(*old));
    }
    return first / total;
  }

  /// The cases of a switch are paired one by one, so it is certain only if their values are the
  /// same.
  bool is_certain(const SiteFeatures& site, const Match& match) const {
    if (site.site->kind == Kind::kBranch) return match.likeness.score >= kBlending.certain;
    return match.likeness.score >= kBlending.recognized &&
           std::ranges::equal(match.old->function->layout->blocks[match.old->site().block].edges,
                              layout_.blocks[site.site->block].edges, {}, &Layout::Edge::label,
                              &Layout::Edge::label);
  }

  /// Each outcome keeps a least probability, unless the compiler itself thinks less of it, as of a
  /// call that does not return. The probabilities must still be the static ones.
  void doubt(uint32_t block) {
    result_.is_doubtful[block] = true;
    const auto& estimates = result_.probabilities[block];
    const double least = 2 * kBlending.min_probability / static_cast<double>(estimates.size());
    for (size_t i = 0; i < estimates.size(); ++i)
      result_.floors[block][i] = std::min(least, estimates[i]);
  }

  Transfer::Site carry(const SiteFeatures& features) {
    const Layout::Site& site = *features.site;
    const std::vector<Match> matches = find_matches(features);
    const bool is_two_way = are_comparable(site.kind, Kind::kBranch);
    const bool is_recognized =
        !matches.empty() &&
        matches.front().likeness.score >= (is_two_way ? kBlending.recognized : kBlending.lenient);
    Transfer::Site result{is_recognized ? matches.front().old : nullptr};
    if (site.kind <= Kind::kSwitch && layout_.blocks[site.block].decisions.empty() &&
        !(is_recognized && is_certain(features, matches.front())))
      doubt(site.block);
    auto& probabilities = result_.probabilities[site.block];
    if (site.kind == Kind::kBranch) {
      probabilities[0] = blend(matches, probabilities[0]);
      probabilities[1] = 1 - probabilities[0];
    }
    if (site.kind == Kind::kSelect) result.probability = blend(matches, result.probability);
    if (site.kind == Kind::kSwitch && is_recognized &&
        carry_cases(*result.origin, layout_, features, probabilities, result_.floors[site.block]))
      result_.is_doubtful[site.block] = false;
    if (!matches.empty() && matches.front().likeness.score >= kBlending.prior)
      loop_votes_.add(site.block, *matches.front().old,
                      matches.front().likeness.score - kBlending.lenient);
    return result;
  }

  const TransferProblem& problem_;
  const Layout& layout_;
  const SiteIndex& index_;
  const ProfiledFunction* twin_ = nullptr;  // A predecessor with the same graph.
  LoopVotes loop_votes_{layout_};
  Transfer result_;
};

}  // namespace

Transfer transfer(const TransferProblem& problem, const SiteIndex& index, const Origins& origins,
                  const NameTokenizer& tokenizer) {
  return Transferrer(problem, index)
      .run(describe_sites(problem.layout, Side::kNew, origins, tokenizer));
}

bool have_same_graph(const Layout& a, const Layout& b) {
  const auto is_same_block = [](const Layout::Block& x, const Layout::Block& y) {
    return x.counter == y.counter &&
           std::ranges::equal(x.edges, y.edges, {}, &Layout::Edge::target, &Layout::Edge::target);
  };
  const auto position = [](const Layout::Site& site) {
    return std::tuple(site.kind, site.block, site.index);
  };
  return a.counters == b.counters && std::ranges::equal(a.blocks, b.blocks, is_same_block) &&
         std::ranges::equal(a.sites, b.sites, {}, position, position);
}

}  // namespace profpipe::match
