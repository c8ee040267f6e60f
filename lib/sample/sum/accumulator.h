#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "sample/profile.h"
#include "sample/sum/function_sum.h"
#include "support/error.h"

namespace profpipe::sample {

/// Sums functions into a profile. Memory use is proportional to the result, not to the inputs.
///
/// All threads add into the one result, under a lock per shard of its functions. A result per
/// thread would need no locks, but as much memory again for every core.
class Accumulator {
 public:
  /// The sink for one input. `input` is its index among the inputs.
  class Feed : public Sink {
   public:
    Feed(Accumulator& target, size_t input, uint64_t weight = 1)
        : target_(target), input_(input), weight_(weight) {}

    void add(Function& function) override;
    void add_symbol(Name name) override { target_.add_symbol(name); }

    /// Records only the function's flags, so that incompatible profiles are still detected.
    void skip(const Function& function) {
      target_.note_flags(function.flags, origin_of(input_, function.line));
    }

   private:
    Accumulator& target_;
    size_t input_;
    uint64_t weight_;
  };

  Accumulator() { std::ranges::fill(first_with_flags_, kind::kNowhere); }

  /// Adds a function. The `origin` of each body must already be set.
  void add(const Function& function, uint64_t weight = 1);
  void add_symbol(Name name);

  /// Adds all that `other` holds.
  void absorb(Accumulator& other);

  /// Whether no function has been added or skipped.
  bool is_unused() const { return first_where(0, false) == kind::kNowhere; }

  /// Moves the result out. `inputs` names the inputs, for messages. Throws if the inputs mix
  /// context-sensitive with context-free profiles, or probe-based with line-based ones.
  Profile finish(const names::Pool& pool, const std::vector<std::string>& inputs, const Warn& warn,
                 unsigned threads = 1);

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    std::vector<std::unique_ptr<FunctionSum>> sums;
    HashIndex index;
    std::vector<Name> saturated;
    llvm::DenseSet<uint32_t> symbols;
  };

  void note_flags(Flags flags, Origin origin);
  Origin first_where(Flags flag, bool is_set) const;
  void check_kinds(const std::vector<std::string>& inputs, const Warn& warn) const;

  std::vector<Shard> shards_ = std::vector<Shard>(256);
  std::array<std::atomic<Origin>, kAllFlags + 1> first_with_flags_;
};

}  // namespace profpipe::sample
