// The functions of one build, read from symbol records or a list of names, and indexed by the names
// under which the compiler looks them up in a profile.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "names/string_table.h"
#include "stream/reader.h"
#include "support/error.h"
#include "symbols/symbol.h"

namespace profpipe::match {

using names::Name;

/// The build that was profiled, or the one that the profile should fit.
enum class Side : uint8_t { kOld, kNew };

class Build {
 public:
  static constexpr uint32_t kNoFile = UINT32_MAX;

  struct Function {
    Name name = Name::kNone;
    uint32_t line = 0;
    uint32_t file = kNoFile;    // An index into files().
    uint16_t prototype = 0;     // See symbols::Symbol.
    bool is_defined = false;    // False if the build only calls it.
    bool is_optimized = false;  // Optimization may have removed locations and calls.
    /// Unrelated functions share this name, so the locations cannot be trusted.
    bool has_name_collision = false;
    symbols::LocationTable locations = {};
  };

  /// Reads streams of symbol records, lists of names and nm's output. Keeps either the probes or
  /// the source locations of each function. `visit` sees every record too.
  Build(const std::vector<std::string>& paths, bool of_probes, names::Pool& pool,
        unsigned threads = 1, const stream::Visit& visit = {});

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

  /// The checksum of a function's probes, or `fallback` if it has none.
  uint64_t checksum_of(Name name, uint64_t fallback) const {
    const symbols::LocationTable* table = locations(name);
    return table != nullptr && table->checksum != 0 ? table->checksum : fallback;
  }

  /// Whether any of the unrelated functions that share a name has code at a location.
  bool is_read_in_a_namesake(Name name, uint64_t key) const {
    return namesake_sites_.contains({name, key});
  }

  bool has_locations() const { return has_locations_; }

  /// Whether the names come from nm, which does not list a function that was inlined everywhere.
  bool lacks_inlined() const { return has_linked_names_ && !has_locations_; }

  /// A hash of the names, first lines and locations, whatever the order of the input.
  uint64_t digest() const;

  const std::deque<Function>& functions() const { return functions_; }

  /// The paths of the source files, as the modules spell them.
  const names::StringTable& files() const { return files_; }

 private:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Function& add(Name name);
  Function& add_for_loader(Name name);
  void read(const stream::Record& record, bool of_probes);
  std::string_view path_of(const Function& function) const;
  void combine(Function& kept, Function other);

  names::Pool& pool_;
  names::Interner names_;
  names::StringTable files_;
  std::deque<Function> functions_;
  std::vector<uint32_t> indexes_;  // Into functions_, indexed by Name.
  std::set<std::pair<Name, uint64_t>> namesake_sites_;
  bool has_locations_ = false;
  bool has_linked_names_ = false;
};

}  // namespace profpipe::match
