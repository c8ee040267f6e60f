#pragma once

#include <unordered_map>

#include "instr/sum/gatherer.h"
#include "site/section.h"
#include "symbols/layouts.h"

namespace profpipe::site {

/// The explorer of an instrumented profile. Counters that mean different things are shown apart, as
/// `summary` shows them.
class InstrSection : public Section {
 public:
  std::string_view name() const override { return "counters"; }
  void read(const stream::Record& record) override {
    if (!gatherer_.read(record)) layouts_.read(record);
  }
  void finish(Report& report, const Warn& warn) override;
  bool is_empty() const override { return profile_.records.empty(); }
  void write(Report& report, Page& page) override;

 private:
  bool add_heat(const instr::Record& record, Report& report);

  names::Pool pool_;
  instr::Gatherer gatherer_{pool_};
  symbols::Layouts layouts_{pool_};
  instr::Profile profile_;
  std::unordered_map<const instr::Record*, uint64_t> entries_;  // Of the records with layouts.
};

}  // namespace profpipe::site
