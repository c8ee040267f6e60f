// What all the runs of one program share: its records and names, and so where each function's
// counters lie.
//
// llvm-profdata inflates, hashes and looks up every name of every file. We do that for the first
// run of a program, and for each later run only check that those bytes are the same. The build id
// alone would be quicker to check, but not every program has one, and damage would go unseen.
#pragma once

#include <string>
#include <vector>

#include "instr/options.h"
#include "instr/raw/address_map.h"
#include "instr/raw/function.h"
#include "instr/raw/vector_ops.h"

namespace profpipe::instr::raw {

/// What one run counted, checked and ready to be added. It may point into the run's file.
struct Run {
  /// A 64-bit word in the machine's byte order for each counter of the file, even for a byte
  /// counter. It is empty if the words are in `converted`.
  std::string_view counters;
  std::vector<uint64_t> converted;
  CounterScan scan;

  std::string_view bitmaps;

  /// The sites of each kind are numbered through the whole program, and not for each function.
  std::vector<ValueCount> values;

  /// When each function was first called, and its GUID. Only a temporal profile has these.
  std::vector<std::pair<uint64_t, uint64_t>> timestamps;

  std::string_view words() const {
    if (converted.empty()) return counters;
    return {reinterpret_cast<const char*>(converted.data()), converted.size() * sizeof(uint64_t)};
  }
};

class Layout {
 public:
  /// Decodes and checks the records and names of a program's first run.
  Layout(const File& file, const Sections& run, names::Interner& names, const Options& options);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  /// A quick test that rules out nearly all runs of other programs.
  bool may_describe(const Sections& run) const;

  /// Whether a run that passed may_describe() has the same records and names.
  bool describes(const Sections& run) const;

  /// Checks and decodes what a run counted. `in` is at its value profiles, and is left after them.
  Run read_run(const File& file, const Sections& sections, io::ByteReader& in) const;

  const std::vector<Function>& functions() const { return functions_; }
  const Metadata& metadata() const { return metadata_; }
  Flags flags() const { return model_.encoding.flags; }
  size_t counter_count() const { return counters_size_ / model_.encoding.counter_size(); }
  size_t bitmaps_size() const { return bitmaps_size_; }

  /// The index of a function's first counter in Run::words(), and how many it has.
  std::pair<size_t, size_t> counter_range(const Function& function) const;

  /// Roughly how much memory this takes.
  size_t bytes() const;

 private:
  /// The value profile of a function that has sites.
  struct ValueBlock {
    SiteCounts sites;
    uint32_t empty_size;  // Its size if no site has a value.
  };

  void add_value_block(const SiteCounts& sites);
  void name_functions(const File& file, std::string_view section, names::Interner& names);
  void check_function(const Function& function) const;
  void read_counters(const File& file, const Sections& sections, Run& run) const;
  void read_values(const File& file, io::ByteReader& in, Run& run) const;
  size_t timestamp_counters() const;

  std::string storage_;
  Sections model_;  // The first run, without its counters and bitmaps. It points into storage_.
  size_t counters_size_;
  size_t bitmaps_size_;
  std::string record_mask_;  // The bytes of records that are not addresses.
  std::string vtable_mask_;

  std::vector<Function> functions_;
  std::vector<ValueBlock> value_blocks_;
  std::string empty_value_blocks_;  // The value profiles of a run that reached no site.
  Metadata metadata_;
  AddressMap addresses_;
};

}  // namespace profpipe::instr::raw
