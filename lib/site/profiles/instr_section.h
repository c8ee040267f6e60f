#pragma once

#include "instr/sum/gatherer.h"
#include "site/section.h"

namespace profpipe::site {

/// The explorer of an instrumented profile. Counters that mean different things are shown apart, as
/// `summary` shows them.
class InstrSection : public Section {
 public:
  std::string_view name() const override { return "counters"; }
  void read(const stream::Record& record) override { gatherer_.read(record); }
  void finish(Report& report, const Warn& warn) override;
  bool is_empty() const override { return profile_.records.empty(); }
  void write(Report& report, Page& page) override;

 private:
  names::Pool pool_;
  instr::Gatherer gatherer_{pool_};
  instr::Profile profile_;
};

}  // namespace profpipe::site
