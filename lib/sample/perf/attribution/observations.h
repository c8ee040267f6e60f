// What a reader finds in a recording: samples, and the changes to processes that give their
// addresses a meaning.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "sample/perf/recording.h"

namespace profpipe::sample::perf {

/// The pid of mappings that all processes share, which perf uses for the kernel.
constexpr uint32_t kEveryProcess = UINT32_MAX;

struct Branch {
  uint64_t from = 0;
  uint64_t to = 0;
};

struct Sample {
  uint32_t event = 0;  // An index into Recording::events.
  uint32_t pid = kEveryProcess;
  uint64_t ip = kOutside;
  uint64_t period = 1;
  std::span<const Branch> branches = {};  // The newest is first.
};

/// Executable memory was mapped.
struct Mmap {
  uint32_t pid = 0;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t offset = 0;  // For the kernel, this is the address of the symbol that ends the path.
  MappedFile file = {};
};

/// A process was created, or a thread if `pid` equals `parent`.
struct Fork {
  uint32_t pid = 0;
  uint32_t tid = 0;
  uint32_t parent = 0;
};

struct Exec {
  uint32_t pid = 0;
};

struct Exit {
  uint32_t pid = 0;
  uint32_t tid = 0;
};

using Change = std::variant<Mmap, Fork, Exec, Exit>;

}  // namespace profpipe::sample::perf
