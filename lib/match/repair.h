// What the driver needs from each kind of profile that it repairs.
#pragma once

#include <string>
#include <vector>

#include "match/match.h"
#include "match/report.h"
#include "stream/reader.h"

namespace profpipe::match {

/// What the repairs of one run share. It outlives them.
struct RepairContext {
  const Options& options;
  names::Pool& pool;
  const Warn& warn;
  std::vector<std::string> input_names = {};  // Of the inputs that have been opened so far.
  bool has_probes = false;                    // The builds have probes in place of lines.

  std::string symbols_name(Side side) const {
    return io::input_name((side == Side::kOld ? options.old_symbols : options.symbols).front());
  }
};

/// The driver calls the methods in this order. Those from read_symbols() on are called only if the
/// input has records of the kind.
class Repair {
 public:
  virtual ~Repair() = default;

  /// Takes a record of the latest input. Returns false if it is of another kind.
  virtual bool read(const stream::Record& record) = 0;
  virtual void finish_reading() = 0;

  /// Sees every record of the symbols, to keep what a Build does not.
  virtual void read_symbols(Side /*side*/, const stream::Record& /*record*/) {}

  /// Checks that the symbols suit the profile. Afterwards the pool has every function's name.
  virtual void prepare(const Build& build) = 0;

  /// Whether an earlier run has repaired the profile for this build, so that nothing may be paired.
  virtual bool is_repaired() const { return false; }

  virtual OldProgram describe(const Build& old_build, const names::Order& order) const = 0;
  virtual Outcome rewrite(const MatchState& state) = 0;
  virtual void write(stream::Writer& writer) = 0;
};

}  // namespace profpipe::match
