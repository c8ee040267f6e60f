// The options of LLVM's matching pass, and the rules that need nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "memprof/counters.h"

namespace profpipe::memprof {

enum class Type : uint8_t { kNotCold, kCold, kHot };
constexpr std::array<std::string_view, 3> kTypeNames = {"notcold", "cold", "hot"};

/// A threshold of this many percent or more turns its rule off.
constexpr uint32_t kOff = 100;

struct Settings {
  uint32_t cold_threshold = kOff;
  uint32_t callsite_threshold = kOff;
  float cold_density = 0.05F;
  uint32_t cold_lifetime = 200;
  uint32_t hot_density = 1000;
  bool hints_hot = false;
  bool keeps_not_cold = false;
};

/// Classifies a context in 32-bit floating point, as LLVM does, since rounding decides some cases.
Type classify(const Counters& counters, const Settings& settings);

/// LLVM's test of a share of cold bytes. Its products wrap, and so do ours.
constexpr bool is_mostly_cold(uint64_t cold, uint64_t total, uint32_t threshold) {
  return threshold < kOff && cold * 100 >= threshold * total;
}

}  // namespace profpipe::memprof
