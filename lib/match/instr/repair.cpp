#include "match/instr/repair.h"

#include <algorithm>

#include "instr/records.h"
#include "instr/sum/accumulator.h"
#include "match/instr/rewriter.h"
#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

class InstrRepair : public Repair {
 public:
  explicit InstrRepair(const RepairContext& context) : context_(context) {}

  bool read(const stream::Record& record) override { return reader_.read(record); }

  void finish_reading() override {
    sum_.add(reader_.metadata(), 1);
    profile_ = sum_.finish(context_.pool, context_.warn);
  }

  void read_symbols(Side side, const stream::Record& record) override {
    (side == Side::kOld ? old_layouts_ : layouts_).read(record);
  }

  void prepare(const Build& /*build*/) override {
    for (const instr::Record& record : profile_.records)
      functions_.push_back({&record, pgo_symbol_of(record.name, context_.pool)});
    if (!functions_.empty()) check_level(Side::kNew, layouts_);
    if (!context_.options.old_symbols.empty() &&
        std::ranges::any_of(profile_.records, &instr::Record::has_plain_counters)) {
      check_level(Side::kOld, old_layouts_);
      join_layouts(functions_, old_layouts_, context_.symbols_name(Side::kOld), context_.pool,
                   context_.warn);
    }
    for (const ProfiledFunction& function : functions_) {
      mentioned_.push_back(function.name.symbol);
      if (function.layout == nullptr) continue;
      for (const Layout::Frame& frame : function.layout->frames)
        mentioned_.push_back(frame.function);
    }
    for (const Name vtable : profile_.metadata.vtables)
      mentioned_.push_back(pgo_symbol_of(vtable, context_.pool).symbol);
  }

  /// The old symbols supply the locations and calls, so the profile adds only weights.
  OldProgram describe(const Build& old_build, const names::Order& order) const override {
    std::vector<Name> names = mentioned_;
    sort_unique(names, order);
    OldProgram::Builder builder(names, context_.pool);
    for (const ProfiledFunction& function : functions_) {
      builder.mark_out_of_line(function.name.symbol);
      builder.add_weight(function.name.symbol, function.record->total(), old_build);
      if (function.layout == nullptr) continue;
      for (const Layout::Frame& frame : function.layout->frames)
        builder.add_weight(frame.function, 0, old_build);
    }
    return std::move(builder).finish(old_build, order);
  }

  Outcome rewrite(const MatchState& state) override {
    InstrRewriter rewriter(context_, state, functions_, profile_.metadata, old_layouts_, layouts_);
    repaired_ = rewriter.rewrite();
    return rewriter.outcome();
  }

  void write(stream::Writer& writer) override {
    instr::write_records(repaired_, context_.pool, writer);
  }

 private:
  /// Throws unless the symbols have layouts for the kind of instrumentation that the profile has.
  void check_level(Side side, const symbols::Layouts& layouts) const {
    const bool is_front_end = (profile_.metadata.flags() & instr::kIrLevel) == 0;
    if (std::ranges::count(layouts.sorted(), is_front_end, &Layout::is_front_end) > 0) return;
    throw Error(context_.symbols_name(side), ": expected the hashes of ",
                is_front_end ? "front-end" : "IR-level",
                " instrumentation, found none; make them with ",
                "symbols --instr, from bitcode that was compiled ",
                is_front_end ? "with" : "without", " -fprofile-instr-generate");
  }

  const RepairContext& context_;
  names::Interner names_{context_.pool};
  instr::Accumulator sum_{kAllTraces};
  instr::RecordReader reader_{names_, 0,
                              [this](const instr::Record& record) { sum_.add(record, 1); }};
  instr::Profile profile_;
  symbols::Layouts old_layouts_{context_.pool};
  symbols::Layouts layouts_{context_.pool};
  std::vector<ProfiledFunction> functions_;
  std::vector<Name> mentioned_;  // Every function and vtable, with repeats.
  instr::Profile repaired_;
};

}  // namespace

std::unique_ptr<Repair> make_instr_repair(const RepairContext& context) {
  return std::make_unique<InstrRepair>(context);
}

}  // namespace profpipe::match
