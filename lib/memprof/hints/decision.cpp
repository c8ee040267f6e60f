#include "memprof/hints/decision.h"

#include <algorithm>
#include <span>

namespace profpipe::memprof {
namespace {

const Profile::Entry& entry_of(const Outcome& outcome, const Profile& profile) {
  return profile.entries()[outcome.member.entry];
}

uint64_t bytes_of(const Outcome& outcome, const Profile& profile) {
  return entry_of(outcome, profile).counters[kTotalSize];
}

bool is_cold(const Outcome& outcome) { return outcome.type == Type::kCold; }

/// Trims the contexts of an ambiguous call to what cloning needs.
///
/// LLVM builds a trie of the stacks. Here the stacks are sorted, so a trie node is represented by a
/// range of contexts and a depth.
class Trimmer {
 public:
  Trimmer(const Profile& profile, const Settings& settings)
      : profile_(profile), settings_(settings) {}

  /// Assigns a fate to each context and returns the contexts, with the pruned and discarded ones
  /// first.
  std::vector<Outcome> trim(std::vector<Outcome> contexts) {
    visit_mixed(contexts, 1);
    std::ranges::copy_if(contexts, std::back_inserter(removed_),
                         [](const Outcome& context) { return context.fate == Fate::kCloning; });
    return std::move(removed_);
  }

 private:
  using Node = std::span<Outcome>;

  /// The shallowest node on a trie path whose subtree has no cold context.
  struct NotColdNode {
    Node contexts;
    size_t depth;
  };

  struct Bytes {
    uint64_t cold = 0;
    uint64_t total = 0;
  };

  /// Takes from the start of `rest` the contexts that share their frame at `depth`.
  Node take_child(Node& rest, size_t depth) const {
    const auto frame = [&](const Outcome& context) -> uint32_t {
      return profile_.stacks().steps(entry_of(context, profile_).stack)[depth].frame;
    };
    size_t size = 1;
    while (size < rest.size() && frame(rest[size]) == frame(rest.front())) ++size;
    return std::exchange(rest, rest.subspan(size)).first(size);
  }

  /// Visits a node whose contexts share `depth` frames and include both cold and non-cold ones. A
  /// context that ends at this node is left out of the byte totals.
  Bytes visit_mixed(Node node, size_t depth) {
    if (entry_of(node.front(), profile_).stack.size == depth) node = node.subspan(1);
    const size_t first = kept_.size();
    Bytes bytes;
    while (!node.empty()) {
      const Bytes below = visit(take_child(node, depth), depth + 1);
      bytes.cold += below.cold;
      bytes.total += below.total;
    }
    if (bytes.cold > 0 && is_mostly_cold(bytes.cold, bytes.total, settings_.callsite_threshold)) {
      discard(first, bytes);
    } else if (!settings_.keeps_not_cold) {
      prune(first, depth + 1);
    }
    return bytes;
  }

  Bytes visit(Node node, size_t depth) {
    const auto cold = static_cast<size_t>(std::ranges::count_if(node, is_cold));
    if (cold > 0 && cold < node.size()) return visit_mixed(node, depth);
    uint64_t total = 0;
    for (const Outcome& context : node) total += bytes_of(context, profile_);
    if (cold == 0) kept_.push_back({node, depth});
    return {cold > 0 ? total : 0, total};
  }

  void discard(size_t first, Bytes bytes) {
    const double percent = static_cast<double>(bytes.cold) * 100 / static_cast<double>(bytes.total);
    for (const NotColdNode& node : std::span(kept_).subspan(first))
      remove(node, Fate::kDiscarded, static_cast<float>(percent));
    kept_.resize(first);
  }

  /// Prunes redundant non-cold nodes. The deepest one is enough to show how deep cloning must go.
  void prune(size_t first, size_t child_depth) {
    const std::span<NotColdNode> below = std::span(kept_).subspan(first);
    bool has_kept_one = std::ranges::any_of(
        below, [&](const NotColdNode& node) { return node.depth > child_depth; });
    size_t end = first;
    for (const NotColdNode& node : below) {
      if (node.depth > child_depth || !std::exchange(has_kept_one, true)) {
        kept_[end++] = node;
      } else {
        remove(node, Fate::kPruned, 0);
      }
    }
    kept_.resize(end);
  }

  void remove(const NotColdNode& node, Fate fate, float cold_percent) {
    for (Outcome& context : node.contexts) {
      context.fate = fate;
      context.cold_percent = cold_percent;
      removed_.push_back(context);
    }
  }

  const Profile& profile_;
  const Settings& settings_;
  std::vector<NotColdNode> kept_;
  std::vector<Outcome> removed_;
};

/// Keeps one context for each stack and moves the others to `duplicates`. The context with more
/// bytes is kept; on a tie, a later context replaces an earlier one only if the later one is
/// notcold.
void split_duplicates(const Site& site, const Profile& profile, const Settings& settings,
                      std::vector<Outcome>& kept, std::vector<Outcome>& duplicates) {
  for (const Member member : site.members) {
    const Profile::Entry& entry = profile.entries()[member.entry];
    Outcome context{member, classify(entry.counters, settings)};
    if (kept.empty() || entry_of(kept.back(), profile).hash != entry.hash) {
      kept.push_back(context);
      continue;
    }
    const uint64_t new_bytes = bytes_of(context, profile);
    const uint64_t kept_bytes = bytes_of(kept.back(), profile);
    if (new_bytes > kept_bytes || (new_bytes == kept_bytes && context.type == Type::kNotCold))
      std::swap(context, kept.back());
    duplicates.emplace_back(context).fate = Fate::kDuplicate;
  }
}

void apply_hint(Decision& decision, Verdict verdict, Type hint) {
  decision.verdict = verdict;
  decision.hint = hint;
  for (Outcome& context : decision.outcomes)
    context.fate = context.type == hint ? Fate::kHinted : Fate::kIgnored;
}

bool is_dominant(const Decision& decision, uint32_t threshold) {
  return decision.cold_bytes < decision.total_bytes &&
         is_mostly_cold(decision.cold_bytes, decision.total_bytes, threshold);
}

}  // namespace

int Decision::cold_from() const {
  int threshold = kOff;
  while (!is_all_cold && threshold >= 0 && !is_dominant(*this, threshold)) --threshold;
  return threshold;
}

Decision decide(const Site& site, const Profile& profile, const Settings& settings) {
  Decision decision;
  decision.depth = site.depth;
  std::vector<Outcome>& contexts = decision.outcomes;
  std::vector<Outcome> duplicates;
  split_duplicates(site, profile, settings, contexts, duplicates);
  for (const Outcome& context : contexts) {
    decision.total_bytes += bytes_of(context, profile);
    if (is_cold(context)) decision.cold_bytes += bytes_of(context, profile);
  }
  const auto are_all = [&](Type type) {
    return std::ranges::all_of(contexts, [&](const Outcome& one) { return one.type == type; });
  };
  decision.is_all_cold = are_all(Type::kCold);

  if (is_dominant(decision, settings.cold_threshold)) {
    apply_hint(decision, Verdict::kDominant, Type::kCold);
  } else if (are_all(contexts.front().type)) {
    apply_hint(decision, Verdict::kSingle, contexts.front().type);
  } else if (std::ranges::none_of(contexts, is_cold)) {
    apply_hint(decision, Verdict::kSingle, Type::kNotCold);
  } else {
    decision.verdict = Verdict::kAmbiguous;
    contexts = Trimmer(profile, settings).trim(std::move(contexts));
  }
  contexts.insert(contexts.end(), duplicates.begin(), duplicates.end());
  return decision;
}

Decision leave_unmatched(const Site& site, const Profile& profile, const Settings& settings) {
  Decision decision;
  decision.depth = site.depth;
  for (const Member member : site.members) {
    const Type type = classify(profile.entries()[member.entry].counters, settings);
    decision.outcomes.push_back({member, type, Fate::kUnmatched});
  }
  return decision;
}

}  // namespace profpipe::memprof
