// Builds MemProf contexts and profiles for the tests.
#pragma once

#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "memprof/profile.h"

namespace profpipe::testing {

/// Each letter of `stack` is a function, from the allocation outwards. A capital letter marks a
/// frame that is inlined into the next one. The context is short-lived, and so not cold.
inline memprof::Context not_cold(std::string_view stack, uint64_t bytes, uint32_t ordinal = 0) {
  memprof::Context context;
  for (const char letter : stack) {
    context.stack.push_back({.function = static_cast<uint64_t>(std::tolower(letter)),
                             .is_inline = std::isupper(letter) != 0});
  }
  context.ordinal = ordinal;
  context.counters.set(memprof::kAllocCount, 1);
  context.counters.set(memprof::kTotalSize, bytes);
  return context;
}

inline memprof::Context cold(std::string_view stack, uint64_t bytes, uint32_t ordinal = 0) {
  memprof::Context context = not_cold(stack, bytes, ordinal);
  context.counters.set(memprof::kTotalLifetime, 1'000'000);
  return context;
}

inline memprof::Profile profile_of(const std::vector<memprof::Context>& contexts) {
  memprof::Profile profile;
  for (const memprof::Context& context : contexts) profile.add(context, 1);
  profile.finish([](const std::string&) {});
  return profile;
}

/// Returns the stack of an entry in the notation of not_cold().
inline std::string stack_of(const memprof::Profile& profile, uint32_t entry) {
  memprof::Stack stack;
  profile.stacks().expand(profile.entries()[entry].stack, stack);
  std::string letters;
  for (const memprof::Frame& frame : stack) {
    const auto letter = static_cast<int>(frame.function);
    letters += static_cast<char>(frame.is_inline ? std::toupper(letter) : letter);
  }
  return letters;
}

}  // namespace profpipe::testing
