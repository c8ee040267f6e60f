// Collects the symbols of one module or binary while a reader finds them, and then writes them.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stream/writer.h"
#include "symbols/counter_layout.h"
#include "symbols/symbol.h"

namespace profpipe::symbols {

class Module {
 public:
  explicit Module(std::string name) : name_(std::move(name)) {}

  Name intern(std::string_view text) { return names_.intern(text); }

  /// Finds or adds a symbol. A new symbol has the linkage "inlined" until a reader finds its
  /// definition.
  Symbol& operator[](std::string_view name);

  void add_vtable(std::string_view name) { vtables_.emplace_back(name); }

  void add_layout(CounterLayout layout) { layouts_.push_back(std::move(layout)); }

  bool empty() const { return symbols_.empty(); }
  bool has_locations() const;

  /// Writes the records, sorted by name.
  void write(stream::Writer& writer);

  /// Set if the counter layouts were made from the bitcode of another release of LLVM.
  bool is_from_other_llvm = false;
  /// Set if passes have already run on the IR.
  bool is_optimized = false;
  /// Set by a reader that finds line tables without the names and first lines of functions.
  bool lacks_profiling_information = false;
  /// Set if the debug information is in a separate file, or in a missing .dwo file.
  bool has_information_elsewhere = false;

 private:
  std::string name_;
  names::Pool pool_;
  names::Interner names_{pool_};
  std::unordered_map<Name, Symbol> symbols_;
  std::vector<std::string> vtables_;
  std::vector<CounterLayout> layouts_;
};

}  // namespace profpipe::symbols
