#pragma once

#include "sample/sum/gatherer.h"
#include "site/section.h"

namespace profpipe::site {

/// The explorer of a sample profile, which also gives its heat to the sources and the remarks.
class SampleSection : public Section {
 public:
  std::string_view name() const override { return "samples"; }
  void read(const stream::Record& record) override { gatherer_.read(record); }
  void finish(Report& report, const Warn& warn) override;
  bool is_empty() const override { return profile_.functions.empty(); }
  void write(Report& report, Page& page) override;

 private:
  void add_heat(const sample::Function& function, Report& report);

  names::Pool pool_;
  sample::EstimateMarkers markers_ = sample::EstimateMarkers::intern(pool_);
  sample::Gatherer gatherer_{pool_, "the input", markers_};
  sample::Profile profile_;
  uint64_t placed_ = 0;  // The samples whose source line is known.
};

}  // namespace profpipe::site
