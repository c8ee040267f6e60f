// The functions of one build, read from symbol records or a list of names, and indexed by the names
// under which the compiler looks them up in a profile.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "stream/reader.h"
#include "support/error.h"
#include "symbols/symbol.h"

namespace profpipe::match {

using names::Name;

class Build {
 public:
  struct Function {
    Name name = Name::kNone;
    uint32_t line = 0;
    /// A hash of the file name without its directory, whose spelling varies between modules.
    uint32_t file = 0;
    bool is_optimized = false;  // Optimization may have removed locations and calls.
    /// Unrelated functions share this name, so the locations cannot be trusted.
    bool has_name_collision = false;
    symbols::LocationTable locations = {};
  };

  /// Reads streams of symbol records, lists of names and nm's output. Keeps either the probes or
  /// the source locations of each function.
  Build(const std::vector<std::string>& paths, bool of_probes, names::Pool& pool);

  const Function* find(Name name) const {
    const uint32_t i = names::index(name);
    return i < indexes_.size() && indexes_[i] != kAbsent ? &functions_[indexes_[i]] : nullptr;
  }

  /// Returns null if the function has no locations, or none that can be trusted.
  const symbols::LocationTable* locations(Name name) const {
    const Function* function = find(name);
    return function != nullptr && !function->has_name_collision &&
                   !function->locations.sites.empty()
               ? &function->locations
               : nullptr;
  }

  bool has_locations() const { return has_locations_; }

  /// Whether the names come from nm, which does not list a function that was inlined everywhere.
  bool lacks_inlined() const { return has_linked_names_ && !has_locations_; }

  const std::deque<Function>& functions() const { return functions_; }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Function& add(Name name);
  Function& add_for_loader(Name name);
  void read(const stream::Record& record, bool of_probes);
  static void combine(Function& kept, Function other, const names::Pool& pool);

  names::Pool& pool_;
  names::Interner names_;
  std::deque<Function> functions_;
  std::vector<uint32_t> indexes_;  // Into functions_, indexed by Name.
  bool has_locations_ = false;
  bool has_linked_names_ = false;
};

}  // namespace profpipe::match
