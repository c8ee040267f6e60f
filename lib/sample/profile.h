#pragma once

#include <string>
#include <vector>

#include "names/pool.h"
#include "sample/function.h"

namespace profpipe::sample {

/// A whole profile, in LLVM's order and with nothing repeated. Its names are in a pool beside it.
struct Profile {
  Flags flags = 0;
  std::vector<Function> functions;
  std::vector<Name> symbols;

  /// Gives the profile and each function the flags `on` and takes away `off`.
  void change_flags(Flags on, Flags off = 0);
};

/// Orders contexts frame by frame, and plain functions by name.
std::strong_ordering compare_contexts(const Function& a, const Function& b,
                                      const names::Order& order);

/// Brings functions and symbols into LLVM's order. Each function must be sorted already.
void sort_profile(Profile& profile, const names::Order& order);

/// Every name that the functions use, each once, in `order`.
std::vector<Name> used_names(const Profile& profile, const names::Pool& pool,
                             const names::Order& order);

/// "FILE:LINE", or "FILE" for a binary input.
std::string describe(Origin origin, const std::vector<std::string>& inputs);

}  // namespace profpipe::sample
