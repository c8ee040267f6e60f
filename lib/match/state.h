// What the stages of the matcher share: both programs, and the pairs of functions found so far.
#pragma once

#include <algorithm>

#include "match/program/build.h"
#include "match/program/old_program.h"
#include "match/rename/pairs.h"
#include "match/rename/tokenizer.h"
#include "names/suffix.h"

namespace profpipe::match {

class SourceChanges;

struct MatchState {
  const names::Pool& pool;
  const names::Order& order;
  bool has_probes;  // Locations are pseudo probe ids instead of line offsets.
  const OldProgram& old;
  const Build& old_build;  // Empty without --old-symbols.
  const Build& build;      // The new build.
  unsigned threads = 1;
  const SourceChanges* changes = nullptr;  // Null without --diff.
  bool is_repaired = false;  // An earlier run has fitted the profile, so nothing moves.
  NameTokenizer tokenizer{pool};
  Pairs pairs{pool.size()};

  /// The new name of an old function, or Name::kNone. Unlike pairs.target(), this also covers a
  /// function that kept its name and is known only from the old symbols.
  Name counterpart(Name from) const {
    return old.has(from) || build.find(from) == nullptr ? pairs.target(from) : from;
  }

  /// Like counterpart(), with all successors of a function that was split.
  llvm::SmallVector<Name, 2> counterparts(Name from) const {
    if (pairs.is_paired(from)) return llvm::SmallVector<Name, 2>(pairs.successors(from));
    if (counterpart(from) == from) return {from};
    return {};
  }

  /// The old function that is paired with `name`, or null if there is none with a profiled body.
  const OldProgram::Function* profiled_as(Name name) const {
    const Name source = name == Name::kNone ? name : pairs.source(name);
    return source == Name::kNone || old.body(source) == nullptr ? nullptr : &old[source];
  }

  /// Whether a site's callee is a function that has no counterpart in the profile.
  bool is_new(Name callee) const { return callee != Name::kNone && !pairs.is_taken(callee); }

  /// Whether the new build has a function that the old symbols lack, under a name that a profile
  /// can use.
  bool is_added(Name name) const {
    return build.find(name) != nullptr && pool.has_text(name) && old_build.find(name) == nullptr &&
           names::profile_name(pool.text(name)).size() == pool.text(name).size();
  }

  /// Whether a function is added, unpaired and has locations, so that its code may be an old one's.
  bool has_unpaired_code(Name name) const {
    return is_new(name) && is_added(name) && build.locations(name) != nullptr;
  }

  /// Whether an old function called the counterpart of a site's callee.
  bool used_to_call(Name caller, Name callee) const {
    return callee != Name::kNone && pairs.is_taken(callee) &&
           std::ranges::binary_search(old[caller].callees, pairs.source(callee), std::cref(order));
  }

  /// Whether a profile would show the calls of a new function. It lacks those that leave the
  /// program, as into the C library.
  bool is_visible(Name callee) const { return build.find(callee)->is_defined || old.has(callee); }

  /// Whether an offset stands for line 0, where the optimizer puts code that it merged from several
  /// lines. No front end uses that line.
  bool is_line_zero(const Build::Function& function, Location location) const {
    return !has_probes && function.line != 0 &&
           location.offset == symbols::offset_of(0, function.line);
  }
};

}  // namespace profpipe::match
