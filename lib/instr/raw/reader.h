#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "instr/raw/program_sum.h"
#include "instr/sum/accumulator.h"
#include "kind/sum.h"

namespace profpipe::instr::raw {

/// Adds raw profiles to an accumulator. Several threads may read at once.
///
/// It keeps a ProgramSum for each program that it has seen lately. A test suite can have thousands
/// of programs, so when those sums outgrow the result, the one that has gone unused the longest is
/// moved into the accumulator.
class Reader {
 public:
  Reader(Accumulator& target, const Options& options) : target_(target), options_(options) {}

  /// Adds all the profiles of a file, or else throws and adds nothing.
  void add(const File& file, const kind::Source& source);

  /// Moves all the sums into the accumulator. No thread may be reading.
  void flush();

 private:
  struct Program : ProgramSum {
    using ProgramSum::ProgramSum;

    kind::Shard shard;
    std::atomic<uint64_t> last_use = 0;
    std::atomic<bool> is_evicted = false;
  };

  std::shared_ptr<Program> find(const Sections& run);
  std::shared_ptr<Program> find_or_create(const File& file, const Sections& run,
                                          const kind::Source& source);
  void evict();
  void drain(Program& program);

  Accumulator& target_;
  const Options& options_;

  std::mutex creation_mutex_;  // It keeps several threads from decoding the same layout.
  std::mutex programs_mutex_;
  std::vector<std::shared_ptr<Program>> programs_;
  std::atomic<uint64_t> clock_ = 0;
};

}  // namespace profpipe::instr::raw
