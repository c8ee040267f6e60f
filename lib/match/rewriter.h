#pragma once

#include <array>
#include <optional>
#include <vector>

#include "match/forest.h"
#include "match/inference.h"
#include "match/programs.h"
#include "match/relocation.h"
#include "match/routes.h"

namespace profpipe::match {

/// Samples on lines, and how many of them reach code of the new build.
struct Fit {
  long double samples = 0;
  long double before = 0;
  long double after = 0;
};

/// Turns the functions of the old profile into functions of the new build.
class Rewriter {
 public:
  Rewriter(Programs& programs, bool infers)
      : programs_(programs),
        infers_(infers),
        routes_(programs.build),
        relocations_(programs),
        inference_(programs, relocations_) {}

  /// `function` must be sorted. Inlinees that have lost their call become functions of their own.
  std::vector<sample::Function> rewrite(const sample::Function& function);

  /// By the tier of the function that the samples are in.
  const std::array<Fit, kTierNames.size()>& fit() const { return fit_; }

 private:
  /// Where an old body has gone.
  struct Placement {
    uint32_t node;
    bool was_reached;  // The loader would have found it in the stale profile.

    /// The node whose code its inlinees are now called from. That is itself, unless the function is
    /// gone: then it is the one that took its place, at `near`.
    uint32_t host;
    Location near = {};

    const Relocation* relocation = nullptr;
  };

  uint64_t checksum_of(Name name, uint64_t fallback) const;
  std::vector<sample::Frame> rewrite_callers(const sample::Function& function);

  bool may_be_artifact(Name caller, Location site) const;
  Placement place(const sample::Body& body, const Placement& parent, uint64_t entries);
  bool can_carry(llvm::ArrayRef<Routes::Call> route, uint64_t entries) const;
  std::optional<uint32_t> reroute(Name name, uint64_t checksum, uint32_t host, Location near,
                                  uint64_t entries);
  void move_counts(const sample::Body& body, const Placement& placement,
                   std::span<const sample::Count> counts, std::span<const sample::Count> vtables);

  Programs& programs_;
  bool infers_;
  Routes routes_;
  Relocations relocations_;
  Inference inference_;
  Forest forest_;
  std::array<Fit, kTierNames.size()> fit_;
};

}  // namespace profpipe::match
