#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "audit/finding.h"
#include "ctxprof/counter_layouts.h"
#include "names/string_table.h"
#include "sample/records.h"
#include "symbols/records.h"

namespace profpipe::audit {

/// Keeps of each function its distinct bodies, and the numbers of the modules that hold them.
class Auditor : private sample::Sink {
 public:
  /// Takes symbol records, and those of contextual and probe-based profiles.
  void read(io::Input& input);

  /// By name, and then the nameless by GUID. Throws if there was nothing to audit.
  std::vector<Finding> findings(const Warn& warn);

  /// "12 replaceable functions in 3 modules".
  std::string scope() const;

 private:
  struct Copy {
    symbols::Body body;
    uint32_t linkage = 0;
    uint64_t checksum = 0;
    std::vector<uint32_t> modules = {};
  };

  struct Function {
    std::string_view name;
    std::string_view demangled;
    std::string_view file;
    uint32_t line = 0;
    bool is_replaceable = false;
    bool is_external = false;
    bool is_borrowed = false;  // A module has a copy only to inline it, as of C's inline functions.
    std::vector<Copy> copies = {};
  };

  std::string_view keep(std::string_view text);
  void read_symbol(const symbols::SymbolRecord& symbol);
  Finding finding_for(uint64_t guid) const;

  void add(sample::Function& function) override;
  void add_symbol(names::Name /*name*/) override {}

  std::vector<std::string> inputs_;
  names::StringTable strings_;
  names::StringTable modules_;
  std::vector<bool> has_bodies_;  // By module.
  bool is_optimized_ = false;
  std::unordered_map<uint64_t, Function> functions_;

  ctxprof::CounterLayouts layouts_;
  ctxprof::Labels labels_;
  names::Pool pool_;
  std::map<names::Name, std::map<uint64_t, Sighting>> checksums_;
};

}  // namespace profpipe::audit
