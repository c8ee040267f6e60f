#pragma once

#include "instr/records.h"
#include "instr/sum/accumulator.h"

namespace profpipe::instr {

/// Sums the records that it is shown, for a filter that reads other kinds too.
class Gatherer {
 public:
  explicit Gatherer(names::Pool& pool) : pool_(pool) {}

  bool read(const stream::Record& record) { return reader_.read(record); }

  Profile finish(const Warn& warn) {
    sum_.add(reader_.metadata(), 1);
    return sum_.finish(pool_, warn);
  }

 private:
  names::Pool& pool_;
  names::Interner names_{pool_};
  Accumulator sum_{TraceLimits()};
  RecordReader reader_{names_, 0, [this](const Record& record) { sum_.add(record, 1); }};
};

}  // namespace profpipe::instr
