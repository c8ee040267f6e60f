// Infers whether a text profile is context-sensitive or probe-based, which the format does not
// state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sample/function.h"

namespace profpipe::sample {

/// Sets the inferred flags on each function and forwards it to a sink. Some functions are
/// ambiguous: "[vdso]" can be a context or a name, and a checksum of 0 can mean that there is none.
/// These are held back until another function decides the flags.
class FlagInference {
 public:
  /// What one function implies about each flag. An unset value means that it is consistent with
  /// both.
  struct Evidence {
    std::optional<bool> contexts;
    std::optional<bool> probes;
    // If `contexts` is unset, the function's name should the profile turn out to have no contexts.
    Name bracketed = Name::kNone;
  };

  FlagInference(std::string input, Sink& sink) : input_(std::move(input)), sink_(sink) {}

  /// Throws if `function` contradicts an earlier one.
  void add(Function& function, const Evidence& evidence);
  void finish();

 private:
  struct InferredFlag {
    std::string_view if_set;
    std::string_view if_clear;
    std::optional<bool> value = {};
    uint64_t line = 0;
  };

  struct PendingFunction {
    Function function;
    Name bracketed;
  };

  void update(InferredFlag& flag, std::optional<bool> evidence, uint64_t line) const;
  void forward(Function& function, Name bracketed);

  std::string input_;
  Sink& sink_;
  InferredFlag contexts_{"a [context]", "a plain function"};
  InferredFlag probes_{"a function with a !CFGChecksum", "a function without a !CFGChecksum"};
  std::vector<PendingFunction> pending_;
};

}  // namespace profpipe::sample
