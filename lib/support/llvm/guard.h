// Turns the errors, aborts and crashes of LLVM's readers into exceptions.
#pragma once

#include <llvm/Support/Error.h>

#include <functional>
#include <string>

#include "support/error.h"

namespace profpipe {

/// Runs LLVM's code on the input called `name`, with a large stack. LLVM may abort or crash on bad
/// input; here that becomes an Error, and whatever `work` had allocated is abandoned. Several
/// threads may call this at once.
void guarded(const std::string& name, const std::function<void()>& work);

/// Returns the value, or throws LLVM's error as an Error about the input called `name`.
template <typename Value>
Value value_of(llvm::Expected<Value> expected, const std::string& name) {
  if (!expected) throw Error(name, ": ", printable(llvm::toString(expected.takeError())));
  return std::move(*expected);
}

}  // namespace profpipe
