// Repairs a sample profile: it renames functions, moves counts, reattaches inlinees, and estimates
// counts for new code.
#pragma once

#include <optional>

#include "match/repair.h"
#include "sample/records.h"
#include "sample/sum/accumulator.h"

namespace profpipe::match {

class SampleRepair : public Repair {
 public:
  explicit SampleRepair(const RepairContext& context) : context_(context) {}

  bool read(const stream::Record& record) override;
  void finish_reading() override;
  void prepare(const Build& build) override;
  bool is_repaired() const override { return is_repaired_; }
  OldProgram describe(const Build& old_build, const names::Order& order) const override;
  Outcome rewrite(const MatchState& state) override;
  void write(stream::Writer& writer) override;

  bool has_probes() const { return (stale_.flags & sample::kProbes) != 0; }

 private:
  void check_build(const Build& build) const;
  sample::Profile finish(sample::Accumulator& sum) const;

  const RepairContext& context_;
  names::Interner names_{context_.pool};
  sample::EstimateMarkers markers_ = sample::EstimateMarkers::intern(context_.pool);
  sample::Accumulator samples_;
  size_t inputs_seen_ = 0;
  std::optional<sample::Accumulator::Feed> feed_;  // These two are for the latest input.
  std::optional<sample::RecordReader> reader_;
  sample::Profile stale_;
  sample::Accumulator repaired_;

  const Build* build_ = nullptr;
  uint64_t stale_digest_ = 0;
  std::optional<uint64_t> given_digest_;  // The repair digest that the input carries.
  bool is_repaired_ = false;
};

}  // namespace profpipe::match
