#include "sample/sum/conflicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "sample/sum/function_sum.h"

namespace profpipe::sample {
namespace {

class ConflictResolver {
 public:
  ConflictResolver(OnConflict rule, const names::Pool& pool, const std::vector<std::string>& inputs,
                   const Warn& warn)
      : rule_(rule), pool_(pool), order_(pool), inputs_(inputs), warn_(warn), details_(warn) {}

  void resolve(Profile& profile) {
    std::vector<Function> all = std::exchange(profile.functions, {});
    std::ranges::sort(all, [&](const Function& a, const Function& b) {
      const auto result = compare_contexts(a, b, order_);
      return std::is_neq(result) ? std::is_lt(result) : wins(a.root(), b.root());
    });
    for (size_t i = 0; i < all.size(); ++i) {
      Function& kept = profile.functions.emplace_back(std::move(all[i]));
      for (; i + 1 < all.size() && std::is_eq(compare_contexts(kept, all[i + 1], order_)); ++i) {
        resolve_pair(kept, all[i + 1]);
      }
      resolve_inlinees(kept);
    }
    sort_profile(profile, order_);
    report();
  }

 private:
  bool wins(const Body& a, const Body& b) const {
    if (rule_ == OnConflict::kFirst)
      return std::tie(a.origin, a.checksum) < std::tie(b.origin, b.checksum);
    return std::tie(b.total, a.checksum) < std::tie(a.total, b.checksum);
  }

  bool adopts_checksum(const Body& winner) const {
    return rule_ == OnConflict::kFirst && winner.checksum == 0;
  }

  void resolve_pair(Function& kept, const Function& loser) {
    if (!adopts_checksum(kept.root())) {
      report_dropped(excerpt(label(kept, pool_)), kept.root(), loser.root());
      return;
    }
    kept.root().checksum = loser.root().checksum;
    FunctionSum sum(kept);
    sum.add(kept, 1);
    sum.add(loser, 1);
    kept = std::move(sum.function());
    sort_function(kept, order_);
  }

  /// Calls `visit(winner, loser)` with the indexes of sibling inlinees that differ only in
  /// checksum.
  void for_each_conflict(const Function& function, const auto& visit) const {
    const auto identity = [&](uint32_t i) {
      const Body& body = function.bodies[i];
      return std::tuple(body.parent, body.site, order_.rank(body.name));
    };
    std::vector<uint32_t> indexes(function.bodies.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    std::ranges::sort(indexes, [&](uint32_t a, uint32_t b) {
      if (identity(a) != identity(b)) return identity(a) < identity(b);
      return wins(function.bodies[a], function.bodies[b]);
    });
    uint32_t winner = indexes.front();
    for (const uint32_t index : llvm::drop_begin(indexes)) {
      if (identity(index) == identity(winner)) {
        visit(winner, index);
      } else {
        winner = index;
      }
    }
  }

  /// Under kFirst, a winner without a checksum takes the loser's and the two are summed. That
  /// brings their inlinees together and can expose more such pairs, so the step repeats until none
  /// is left.
  void adopt_checksums(Function& function) const {
    for (bool changed = rule_ == OnConflict::kFirst; std::exchange(changed, false);) {
      for_each_conflict(function, [&](uint32_t winner, uint32_t loser) {
        if (!adopts_checksum(function.bodies[winner])) return;
        function.bodies[winner].checksum = function.bodies[loser].checksum;
        changed = true;
      });
      if (!changed) break;
      function = without_repeats(function);
      sort_function(function, order_);
    }
  }

  void resolve_inlinees(Function& function) {
    if (std::ranges::all_of(function.bodies, [](const Body& body) { return body.checksum == 0; }))
      return;
    adopt_checksums(function);
    std::vector<uint32_t> beaten_by(function.bodies.size(), kNoBody);
    for_each_conflict(function,
                      [&](uint32_t winner, uint32_t loser) { beaten_by[loser] = winner; });

    std::vector<uint32_t> kept = {0};
    for (uint32_t i = 1; i < function.bodies.size(); ++i) {
      const Body& body = function.bodies[i];
      if (beaten_by[body.parent] != kNoBody) {
        beaten_by[i] = beaten_by[body.parent];
      } else if (beaten_by[i] != kNoBody) {
        report_dropped(concat(excerpt(pool_.label(body.name)), " inlined in ",
                              excerpt(label(function, pool_))),
                       function.bodies[beaten_by[i]], body);
      } else {
        kept.push_back(i);
      }
    }
    select_bodies(function, kept);
  }

  void report_dropped(const std::string& subject, const Body& winner, const Body& loser) {
    const auto variant = [&](const Body& body) {
      return concat(body.checksum, " (", counted(body.total, "sample"), ", ",
                    kind::describe(body.origin, inputs_), ")");
    };
    details_(concat(subject, ": checksum ", variant(winner),
                    rule_ == OnConflict::kFail ? " conflicts with " : " wins over ",
                    variant(loser)));
    ++conflicts_;
    samples_ = llvm::SaturatingAdd(samples_, loser.total);
  }

  void report() const {
    if (conflicts_ == 0) return;
    details_.finish("conflicts");
    const std::string conflicts = counted(conflicts_, "checksum conflict");
    if (rule_ == OnConflict::kFail)
      throw CheckFailed(conflicts, ", with ", counted(samples_, "sample"), " at stake");
    warn_(concat(counted(samples_, "sample"), " set aside in ", conflicts));
  }

  OnConflict rule_;
  const names::Pool& pool_;
  names::Order order_;
  const std::vector<std::string>& inputs_;
  const Warn& warn_;
  FewWarnings details_;
  uint64_t conflicts_ = 0;
  uint64_t samples_ = 0;
};

}  // namespace

void settle_conflicts(Profile& profile, OnConflict rule, const names::Pool& pool,
                      const std::vector<std::string>& inputs, const Warn& warn) {
  const bool has_checksums = std::ranges::any_of(profile.functions, [](const Function& function) {
    return std::ranges::any_of(function.bodies,
                               [](const Body& body) { return body.checksum != 0; });
  });
  if (has_checksums) ConflictResolver(rule, pool, inputs, warn).resolve(profile);
}

}  // namespace profpipe::sample
