// The remarks' part in the compare filter.
#pragma once

#include "kind/comparison.h"
#include "remarks/compare/compare.h"

namespace profpipe::remarks {

class Comparison : public kind::Comparison {
 public:
  explicit Comparison(const kind::CompareSettings& settings) : settings_(settings) {}

  bool read(kind::Side side, const stream::Record& record) override;
  bool finish() override;
  void write_records(stream::Writer& writer) const override;
  std::string format() const override;
  size_t regressions() const override { return differences_.regressions; }

 private:
  const kind::CompareSettings& settings_;
  Remark remark_;
  std::array<Set, 2> sides_;
  Differences differences_;
};

}  // namespace profpipe::remarks
