#pragma once

#include <string>
#include <vector>

#include "names/pool.h"
#include "sample/function.h"

namespace profpipe::sample {

/// A whole sample profile, in LLVM's order and without repeats. Its names are in a separate Pool.
struct Profile {
  Flags flags = 0;
  std::vector<Function> functions;
  std::vector<Name> symbols;

  /// Sets the flags `on` and clears the flags `off`, in the profile and in each function.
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

}  // namespace profpipe::sample
