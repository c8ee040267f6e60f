// The options of LLVM's matching pass, and the rules that need nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "cli/command.h"
#include "memprof/counters.h"

namespace profpipe::memprof {

enum class Type : uint8_t { kNotCold, kCold, kHot };
constexpr std::array<std::string_view, 3> kTypeNames = {"notcold", "cold", "hot"};

/// A threshold from here up turns its rule off.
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

/// Adds each under a short name and under LLVM's.
void add_options(cli::Command& command, Settings& settings);

/// In LLVM's 32-bit arithmetic, whose rounding decides some cases.
Type classify(const Counters& counters, const Settings& settings);

/// LLVM's test of a share of cold bytes. Its products wrap, and so do ours.
constexpr bool is_mostly_cold(uint64_t cold, uint64_t total, uint32_t threshold) {
  return threshold < kOff && cold * 100 >= threshold * total;
}

}  // namespace profpipe::memprof
