#include "match/instr/estimator.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

#include "match/instr/landmarks.h"
#include "match/instr/rounding.h"
#include "support/parallel.h"

namespace profpipe::match {
namespace {

using Functions = std::vector<const ProfiledFunction*>;

/// Counts that differ by less than this share are taken to be equal.
constexpr double kTolerance = 0.01;

/// A function's frequencies are bounded again once its entry count has changed by this factor.
constexpr double kReplanned = 1.5;

/// An equal hash can hide a condition that was inverted, or statements that changed places.
bool is_same_code(const Layout& old, const Layout& layout, const Origins& origins) {
  const auto has_same_calls = [&](const Layout::Block& a, const Layout::Block& b) {
    const auto is_same = [&](PgoSymbol from, PgoSymbol to) {
      return from.symbol == to.symbol || from.symbol == origins.old_name(to.symbol);
    };
    return std::ranges::equal(a.calls, b.calls, is_same) &&
           std::ranges::equal(a.edges, b.edges, {}, &Layout::Edge::label, &Layout::Edge::label);
  };
  return have_same_graph(old, layout) &&
         (layout.sites.empty() || (std::ranges::equal(old.sites, layout.sites, {},
                                                      &Layout::Site::test, &Layout::Site::test) &&
                                   std::ranges::equal(old.blocks, layout.blocks, has_same_calls)));
}

class Estimator {
 public:
  Estimator(const EstimationProblem& problem, const Origins& origins, const SiteIndex& index)
      : problem_(problem),
        state_(problem.state),
        origins_(origins),
        index_(index),
        model_(problem.state, problem.succession, problem.old_functions, problem.layouts) {
    for (const ProfiledFunction& old : problem.old_functions) {
      hottest_ = std::max(hottest_, old.hottest);
      if (old.layout != nullptr) by_layout_[old.layout] = &old;
    }
    for (const Layout* layout : problem.layouts.sorted()) {
      if (!layout->is_front_end && !was_left_out(*layout)) add_function(*layout);
    }
    for (const Function& function : functions_) note_caller(function);
  }

  std::vector<Estimate> run() && {
    update_entries(nullptr);
    for (int round = 0; round < kInstrTuning.entries.rounds; ++round) {
      plan_running_functions();
      const Uses uses = count_uses();
      if (!update_entries(&uses)) break;
    }
    plan_running_functions();
    std::erase_if(functions_, [](const Function& function) { return !function.entries.is_known; });
    std::vector<Estimate> estimates(functions_.size());
    for_each_index(functions_.size(), state_.threads,
                   [&](size_t i, unsigned) { estimates[i] = finish(functions_[i]); });
    return estimates;
  }

 private:
  struct Function {
    const Layout* layout;
    Functions predecessors = {};
    const ProfiledFunction* twin = nullptr;  // The only predecessor with the same code.
    bool has_past = false;                   // It ran before, if only inlined.
    bool is_first_of_its_name = true;        // An inline function may have a hash for each module.
    EntryModel::Entries entries = {};
    std::vector<Transfer::Site> sites = {};
    std::optional<Frequencies> frequencies = {};
    double planned_entries = 0;  // The entry count for which the frequencies were bounded.
    double hottest = 0;          // The highest count in the old functions that it draws on.

    bool is_unchanged() const { return twin != nullptr && entries.is_measured; }
    bool runs() const { return entries.count >= 0.5; }
  };

  /// Whether the old build had this very function and the profile has no counts for it, because it
  /// was not linked or not instrumented.
  bool was_left_out(const Layout& layout) const {
    const Layout* old = problem_.old_layouts.find(layout.name, layout.hash);
    return old != nullptr && !by_layout_.contains(old);
  }

  void add_function(const Layout& layout) {
    Function function{&layout};
    function.has_past = model_.old_executions(state_.pairs.source(layout.name.symbol)) > 0;
    function.is_first_of_its_name =
        functions_.empty() || functions_.back().layout->name != layout.name;
    for (const ProfiledFunction* old : problem_.succession.predecessors(layout.name)) {
      if (old->layout != nullptr) function.predecessors.push_back(old);
    }
    const bool is_merger = llvm::any_of(function.predecessors, [&](const ProfiledFunction* old) {
      return old->name != function.predecessors.front()->name && old->hottest > 0;
    });
    for (const ProfiledFunction* old : function.predecessors) {
      if (!is_merger && function.twin == nullptr && old->layout->hash == layout.hash &&
          is_same_code(*old->layout, layout, origins_))
        function.twin = old;
    }
    functions_.push_back(std::move(function));
  }

  /// A function that was extracted from its callers has its past in theirs.
  void note_caller(const Function& caller) {
    if (caller.predecessors.empty() || caller.predecessors.front()->hottest == 0) return;
    for (const Layout::Block& block : caller.layout->blocks) {
      for (const PgoSymbol callee : block.calls) {
        if (state_.pairs.is_taken(callee.symbol)) continue;
        Functions& callers = old_callers_[callee];
        if (callers.size() < kInstrTuning.search.relatives &&
            !llvm::is_contained(callers, caller.predecessors.front()))
          callers.push_back(caller.predecessors.front());
      }
    }
  }

  /// The old versions of the callers of a new function, or the vanished callees of an old one.
  Functions relatives_of(const Function& function) const {
    if (const auto found = old_callers_.find(function.layout->name); found != old_callers_.end())
      return found->second;
    Functions relatives;
    if (function.predecessors.empty()) return relatives;
    for (const Layout::Block& block : function.predecessors.front()->layout->blocks) {
      for (const PgoSymbol callee : block.calls) {
        if (relatives.size() == kInstrTuning.search.relatives) return relatives;
        const auto layouts = problem_.old_layouts.of(callee.symbol);
        if (state_.pairs.is_paired(callee.symbol) || layouts.empty()) continue;
        const auto old = by_layout_.find(layouts.front());
        if (old != by_layout_.end() && old->second->hottest > 0 &&
            !llvm::is_contained(relatives, old->second))
          relatives.push_back(old->second);
      }
    }
    return relatives;
  }

  void plan(Function& function) const {
    const Layout& layout = *function.layout;
    const Functions relatives = relatives_of(function);
    Transfer carried =
        transfer({layout, function.predecessors, relatives}, index_, origins_, state_.tokenizer);
    const bool has_run =
        !function.predecessors.empty() && function.predecessors.front()->hottest > 0;
    const std::vector<Landmark> landmarks =
        find_landmarks({layout, has_run ? function.predecessors.front() : nullptr, carried.sites,
                        function.entries.count},
                       origins_, model_);
    function.sites = std::move(carried.sites);
    uint64_t hottest = 0;
    for (const ProfiledFunction* old : function.predecessors)
      hottest = std::max(hottest, old->hottest);
    for (const Transfer::Site& site : function.sites) {
      // New code may resemble a hot function only because both use the same library.
      if (site.origin != nullptr &&
          (function.has_past || llvm::is_contained(relatives, site.origin->function)))
        hottest = std::max(hottest, site.origin->function->hottest);
    }
    function.hottest = static_cast<double>(hottest);
    function.planned_entries = function.entries.count;
    function.frequencies = calibrate({layout, std::move(carried.probabilities),
                                      std::move(carried.floors), std::move(carried.trips),
                                      std::max(1.0, ceiling_of(function) / function.entries.count),
                                      carried.is_doubtful, landmarks});
  }

  void plan_running_functions() {
    for_each_index(functions_.size(), state_.threads, [&](size_t i, unsigned) {
      Function& function = functions_[i];
      const auto [lower, higher] = std::minmax(function.entries.count, function.planned_entries);
      if (function.runs() && !function.is_unchanged() && higher > kReplanned * lower)
        plan(function);
    });
  }

  double ceiling_of(const Function& function) const {
    const auto& loops = kInstrTuning.loops;
    return loops.max_of_old_hottest *
           std::min(static_cast<double>(hottest_),
                    std::max(function.hottest, loops.max_new_trips * function.entries.count));
  }

  /// How often the calls in a block of this frequency are taken to be made.
  double calls_from(const Function& function, double frequency) const {
    const double count = std::min(frequency * function.entries.count, ceiling_of(function));
    const bool is_guess = !function.has_past && std::abs(frequency - 1) > kTolerance;
    return is_guess ? count * kInstrTuning.entries.guessed_calls : count;
  }

  Uses count_uses() const {
    Uses uses;
    std::vector<double> counts;
    for (const Function& function : functions_) {
      if (function.is_unchanged()) {
        counts.assign(function.twin->flow.blocks.begin(), function.twin->flow.blocks.end());
      } else if (function.runs() && function.is_first_of_its_name) {
        counts = function.frequencies->blocks;
        for (double& count : counts) count = calls_from(function, count);
      } else {
        continue;
      }
      uses.add(*function.layout, counts);
    }
    return uses;
  }

  /// Returns whether any entry count has changed.
  bool update_entries(const Uses* uses) {
    bool has_changed = false;
    for (Function& function : functions_) {
      if (!problem_.infers && !state_.pairs.is_taken(function.layout->name.symbol)) {
        function.entries.is_known = false;
        continue;
      }
      EntryModel::Entries entries = model_.estimate(function.layout->name, uses);
      // Recursion among new functions must not multiply their counts in each round.
      if (!entries.is_measured)
        entries.count = std::min(entries.count, static_cast<double>(hottest_));
      has_changed |= entries.is_measured != function.entries.is_measured ||
                     std::abs(entries.count - function.entries.count) > kTolerance * entries.count;
      function.entries = entries;
    }
    return has_changed;
  }

  Estimate finish(Function& function) const {
    const Layout& layout = *function.layout;
    if (function.is_unchanged()) return {&layout, function.twin};
    if (!function.runs()) return {&layout};
    const auto whole = [](double count) {
      return static_cast<uint64_t>(std::min(count + 0.5, 1e19));
    };
    return {&layout, nullptr,
            round_flow(layout, *function.frequencies, whole(function.entries.count),
                       whole(ceiling_of(function))),
            std::move(function.sites)};
  }

  const EstimationProblem& problem_;
  const MatchState& state_;
  const Origins& origins_;
  const SiteIndex& index_;
  EntryModel model_;
  uint64_t hottest_ = 0;  // The highest count in the old profile.
  std::unordered_map<const Layout*, const ProfiledFunction*> by_layout_;
  std::map<PgoSymbol, Functions> old_callers_;
  std::vector<Function> functions_;
};

}  // namespace

std::vector<Estimate> estimate_functions(const EstimationProblem& problem, const Origins& origins,
                                         const SiteIndex& index) {
  return Estimator(problem, origins, index).run();
}

}  // namespace profpipe::match
