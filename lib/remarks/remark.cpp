#include "remarks/remark.h"

#include <llvm/ADT/STLExtras.h>

#include "names/demangle/builtin.h"

namespace profpipe::remarks {

bool Argument::is_symbol() const {
  if (value.empty()) return false;
  if (key == "Callee" || key == "Caller" || key == "DirectCallee" || key == "Function") return true;
  return (value.front() == '_' || value.front() == '?') && value.size() > 3 &&
         names::may_be_mangled(value) && value.find(' ') == std::string_view::npos;
}

bool Remark::is_bookkeeping() const {
  constexpr std::array<std::string_view, 5> kPasses = {"asm-printer", "prologepilog", "size-info",
                                                       "stack-frame-layout", "annotation-remarks"};
  constexpr std::array<std::string_view, 4> kNames = {"AppliedSamples", "PopularDest", kGccNote,
                                                      kGccDetail};
  return llvm::is_contained(kPasses, pass) || (is_analysis() && llvm::is_contained(kNames, name));
}

bool Remark::is_about_loop() const {
  // When a loop with a pragma fails, the remark that gives the reason has an empty pass name.
  return pass == "loop-vectorize" || pass.empty() || pass == "transform-warning" ||
         (pass == "vect" && !is_bookkeeping());
}

void Remark::clear() {
  change = Change::kNone;
  pass = name = function = demangled = {};
  location.reset();
  hotness.reset();
  arguments.clear();
  reasons.clear();
}

}  // namespace profpipe::remarks
