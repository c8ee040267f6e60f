#include "remarks/remark.h"

#include "names/demangle/builtin.h"

namespace profpipe::remarks {

bool Argument::is_symbol() const {
  if (value.empty()) return false;
  if (key == "Callee" || key == "Caller" || key == "DirectCallee" || key == "Function") return true;
  return (value.front() == '_' || value.front() == '?') && value.size() > 3 &&
         names::may_be_mangled(value) && value.find(' ') == std::string_view::npos;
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
