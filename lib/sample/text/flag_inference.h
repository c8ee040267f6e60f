#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sample/function.h"

namespace profpipe::sample {

/// Text does not say what kind of profile it is; its functions show it. Some could belong to
/// either kind: "[vdso]" is a context or a name, and a checksum of 0 may mean none. Those wait
/// here until another settles the question, so that each reaches the sink with the right flags.
class FlagInference {
 public:
  /// What one function shows. Nothing means that it fits both answers.
  struct Evidence {
    std::optional<bool> contexts;
    std::optional<bool> probes;
    Name bracketed = Name::kNone;  // With `contexts` open: its name if the answer is no.
  };

  FlagInference(std::string input, Sink& sink) : input_(std::move(input)), sink_(sink) {}

  /// Throws if `function` contradicts an earlier one.
  void add(Function& function, const Evidence& evidence);
  void finish();

 private:
  struct Question {
    std::string_view yes;
    std::string_view no;
    std::optional<bool> answer = {};
    uint64_t line = 0;
  };

  struct Waiting {
    Function function;
    Name bracketed;
  };

  void weigh(Question& question, std::optional<bool> evidence, uint64_t line) const;
  void pass_on(Function& function, Name bracketed);

  std::string input_;
  Sink& sink_;
  Question contexts_{"a [context]", "a plain function"};
  Question probes_{"a function with a !CFGChecksum", "a function without a !CFGChecksum"};
  std::vector<Waiting> waiting_;
};

}  // namespace profpipe::sample
