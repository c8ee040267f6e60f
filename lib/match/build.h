#pragma once

#include <deque>
#include <string>
#include <vector>

#include "stream/reader.h"
#include "support/error.h"
#include "symbols/symbol.h"

namespace profpipe::match {

using names::Name;

/// The functions of one build, under the names by which the sample loader looks them up.
class Build {
 public:
  struct Function {
    Name name = Name::kNone;
    uint32_t line = 0;
    uint32_t file = 0;          // A hash of its last component, which every module spells alike.
    bool is_defined = false;    // Otherwise it is only called, or is another name for one.
    bool is_optimized = false;  // The outline lacks what optimization removed.
    bool is_contested = false;  // Unrelated functions have this name, so the outline is no guide.
    symbols::Outline outline = {};
  };

  /// Reads streams of symbol records, lists of names and nm's output. Only one kind of outline is
  /// kept.
  Build(const std::vector<std::string>& paths, bool of_probes, names::Pool& pool);

  const Function* find(Name name) const {
    const uint32_t i = names::index(name);
    return i < places_.size() && places_[i] != kAbsent ? &functions_[places_[i]] : nullptr;
  }

  /// Null if it is not known.
  const symbols::Outline* outline(Name name) const {
    const Function* function = find(name);
    return function != nullptr && !function->is_contested && !function->outline.sites.empty()
               ? &function->outline
               : nullptr;
  }

  bool has_outlines() const { return has_outlines_; }

  /// Whether it is from nm, which does not see a function that was inlined everywhere.
  bool lacks_inlined() const { return has_linked_names_ && !has_outlines_; }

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
  std::vector<uint32_t> places_;  // By Name.
  bool has_outlines_ = false;
  bool has_linked_names_ = false;
};

}  // namespace profpipe::match
