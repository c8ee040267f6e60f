#pragma once

#include <string>

#include "sample/records.h"
#include "sample/sum/accumulator.h"

namespace profpipe::sample {

/// Sums the sample records that it is shown, for a filter that reads other kinds too.
class Gatherer {
 public:
  /// Messages call the input `name`.
  Gatherer(names::Pool& pool, std::string name, EstimateMarkers markers = {})
      : pool_(pool), name_(std::move(name)), reader_(names_, feed_, markers) {}

  /// False if the record is of another kind.
  bool read(const stream::Record& record) { return reader_.read(record); }

  Profile finish(const Warn& warn) { return sums_.finish(pool_, {name_}, warn); }

 private:
  names::Pool& pool_;
  std::string name_;
  names::Interner names_{pool_};
  Accumulator sums_;
  Accumulator::Feed feed_{sums_, 0};
  RecordReader reader_;
};

}  // namespace profpipe::sample
