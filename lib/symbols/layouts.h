// The counter layouts of one build.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "stream/reader.h"
#include "symbols/counter_layout.h"

namespace profpipe::symbols {

class Layouts {
 public:
  explicit Layouts(names::Pool& pool) : pool_(pool), names_(pool) {}

  /// Returns false if the record is of another kind. Every module that uses an inline function has
  /// a record of it, and one is kept for each PGO name and hash.
  bool read(const stream::Record& record);

  bool empty() const { return entries_.empty(); }

  /// The layouts of a symbol, sorted by file and hash.
  std::span<const CounterLayout* const> of(Name symbol) const;

  /// Every layout, sorted by symbol, file and hash.
  std::vector<const CounterLayout*> sorted() const;

  /// The layout with this name and hash, or null.
  const CounterLayout* find(PgoSymbol name, uint64_t hash) const;

  /// Like find(), but the file of a local function may differ as long as that leaves no choice. A
  /// build in another directory spells its files differently.
  const CounterLayout* find_in_any_file(PgoSymbol name, uint64_t hash) const;

 private:
  struct Entry : CounterLayout {
    uint64_t digest = 0;  // The copy with the lowest is kept, whatever the order of the input.
  };

  std::pair<std::string_view, uint64_t> key_of(Name file, uint64_t hash) const;
  size_t position(std::span<const CounterLayout* const> list, Name file, uint64_t hash) const;

  const names::Pool& pool_;
  names::Interner names_;
  std::deque<Entry> entries_;
  std::map<std::pair<PgoSymbol, uint64_t>, size_t> by_identity_;
  std::unordered_map<Name, std::vector<const CounterLayout*>> by_symbol_;
};

}  // namespace profpipe::symbols
