#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "stream/writer.h"
#include "symbols/symbol.h"

namespace profpipe::symbols {

/// The symbols of one module or binary, while a reader gathers them.
class Module {
 public:
  explicit Module(std::string name) : name_(std::move(name)) {}

  Name intern(std::string_view text) { return names_.intern(text); }

  /// The symbol of that name. A new one is of linkage "inlined" until it is told better.
  Symbol& operator[](std::string_view name);

  void add_vtable(std::string_view name) { vtables_.emplace_back(name); }

  bool empty() const { return symbols_.empty(); }
  bool has_locations() const;

  /// Writes the records, sorted by name.
  void write(stream::Writer& writer);

  /// Set by a reader that finds line tables without the names and first lines of functions.
  bool lacks_profiling_information = false;
  bool has_information_elsewhere = false;  // In a separate debug file, or a .dwo that is missing.

 private:
  std::string name_;
  names::Pool pool_;
  names::Interner names_{pool_};
  std::unordered_map<Name, Symbol> symbols_;
  std::vector<std::string> vtables_;
};

}  // namespace profpipe::symbols
