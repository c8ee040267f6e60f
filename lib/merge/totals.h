#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "ctxprof/sum.h"
#include "io/input.h"
#include "kind/shard.h"
#include "memprof/profile.h"
#include "remarks/set.h"
#include "sample/sum/accumulator.h"
#include "stream/writer.h"

namespace profpipe::merge {

/// How one input is to be read and counted.
struct Reading {
  size_t index = 0;  // Among the inputs.
  uint64_t weight = 1;
  sample::Flags assumed = 0;
  bool accepts_native = true;
  bool keeps_other_kinds = true;
  kind::Shard shard = {};
};

/// The sums of every kind of record. Several threads may add at once.
class Totals {
 public:
  /// Adds all of `input`. If that throws, a part of it has been added.
  void add(io::Input& input, const Reading& reading, names::Interner& names, const Warn& warn);

  /// Adds all that `other` holds.
  void absorb(Totals& other);

  sample::Accumulator& samples() { return samples_; }
  const ctxprof::Sum& ctxprof() const { return ctxprof_; }

  /// Writes all but the samples. Records of kinds that have no rule for summing come last, sorted
  /// as text.
  void write_others(const names::Pool& pool, stream::Writer& writer, const Warn& warn);

 private:
  sample::Accumulator samples_;
  std::mutex others_mutex_;
  remarks::Set remarks_;
  memprof::Profile memprof_;
  ctxprof::Sum ctxprof_;
  std::vector<std::string> others_;
};

}  // namespace profpipe::merge
