#pragma once

#include <vector>

#include "match/alignment.h"
#include "match/build.h"
#include "match/form.h"
#include "match/pairs.h"
#include "match/sketch.h"

namespace profpipe::match {

/// The two programs, and what is known so far of how they correspond.
struct Programs {
  const names::Pool& pool;
  const names::Order& order;
  sample::Flags flags;
  const OldProgram& old;
  const Build& old_build;  // Empty without --old-symbols.
  const Build& build;
  Lexicon lexicon{pool};
  Pairs pairs{pool.size()};

  bool has_probes() const { return (flags & sample::kProbes) != 0; }

  /// As pairs.target(), also for a function that only the old symbols have.
  Name counterpart(Name from) const {
    return old.has(from) || build.find(from) == nullptr ? pairs.target(from) : from;
  }

  /// The old function that has become `name`, or null if there is none with a body in the profile.
  const OldProgram::Function* profiled_as(Name name) const {
    const Name source = name == Name::kNone ? name : pairs.source(name);
    return source == Name::kNone || old.sketch(source) == nullptr ? nullptr : &old[source];
  }

  /// Code that the optimizer merged from several lines is on line 0, which no front end uses.
  bool is_line_zero(const Build::Function& function, Location location) const {
    return !has_probes() && function.line != 0 &&
           location.offset == symbols::offset_of(0, function.line);
  }

  /// Aligns an old body with the `spots` of a new outline, by the pairs found so far.
  Alignment align(const Sketch& sketch, const Build::Function& function, const Spots& spots);

 private:
  float affinity(Name from, Name to);
};

}  // namespace profpipe::match
