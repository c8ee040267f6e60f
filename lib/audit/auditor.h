// Compares the definitions of each function across modules. Only distinct bodies are kept, each
// with the indexes of the modules that contain it.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "audit/finding.h"
#include "ctxprof/counter_layouts.h"
#include "instr/records.h"
#include "names/string_table.h"
#include "sample/records.h"
#include "symbols/records.h"

namespace profpipe::audit {

class Auditor : private sample::Sink {
 public:
  /// Reads symbol records, and instrumented, contextual and probe-based sample profiles.
  void read(io::Input& input);

  /// Returns the findings sorted by name, followed by the unnamed ones sorted by GUID. Throws if no
  /// symbol had a body.
  std::vector<Finding> findings(const Warn& warn);

  /// Describes what was audited, as in "12 replaceable functions in 3 modules".
  std::string scope() const;

 private:
  /// One distinct body of a function.
  struct Copy {
    symbols::Body body;
    uint32_t linkage = 0;  // An index into strings_.
    uint64_t checksum = 0;
    std::vector<uint32_t> modules = {};
    llvm::SmallVector<std::pair<std::string_view, uint32_t>, 1> definitions =
        {};  // Files and lines.
  };

  struct Function {
    std::string_view name;
    std::string_view demangled;
    std::string_view file;
    uint32_t line = 0;
    bool is_replaceable = false;
    bool is_external = false;
    /// A module has a copy only for inlining, as with C's inline functions.
    bool is_available_externally = false;
    std::vector<Copy> copies = {};
  };

  std::string_view keep(std::string_view text);
  void read_symbol(const symbols::SymbolRecord& symbol);
  void add_counters(const instr::Record& record);
  Finding finding_for(uint64_t guid) const;

  void add(sample::Function& function) override;
  void add_symbol(names::Name /*name*/) override {}

  std::vector<std::string> inputs_;
  names::StringTable strings_;
  names::StringTable modules_;
  std::vector<bool> has_bodies_;  // Indexed by module.
  bool is_optimized_ = false;
  std::unordered_map<uint64_t, Function> functions_;

  ctxprof::CounterLayouts layouts_;
  ctxprof::Labels labels_;
  names::Pool pool_;
  std::map<names::Name, std::map<uint64_t, ProfiledVersion>> checksums_;

  /// By name and by whether they are context-sensitive, since each round has a hash of its own.
  std::map<std::pair<names::Name, bool>, std::map<uint64_t, ProfiledVersion>> hashes_;
};

}  // namespace profpipe::audit
