#include "symbols/llvm/dwarf_constants.h"

#include <llvm/ADT/STLExtras.h>

namespace profpipe::symbols {
namespace {

namespace dwarf = llvm::dwarf;

bool is_constant(const llvm::DWARFLocationExpression& location) {
  if (location.Expr.empty() || location.Expr.back() != dwarf::DW_OP_stack_value) return false;
  const uint8_t operation = location.Expr.front();
  return (operation >= dwarf::DW_OP_const1u && operation <= dwarf::DW_OP_consts) ||
         (operation >= dwarf::DW_OP_lit0 && operation <= dwarf::DW_OP_lit31);
}

/// A variable that stays constant needs no code, so any on its line is that of something else.
bool starts_as_constant(llvm::DWARFDie variable) {
  const auto locations = llvm::expectedToOptional(variable.getLocations(dwarf::DW_AT_location));
  return locations && !llvm::all_of(*locations, is_constant) && is_constant(locations->front());
}

}  // namespace

ConstantDeclarations::ConstantDeclarations(const FunctionCode& code) {
  for (const llvm::DWARFDie variable : code.variables()) {
    if (const llvm::DWARFDie scope = enclosing_subroutine(variable))
      lines_[{scope.getOffset(), variable.getDeclLine()}].variables.push_back(variable);
  }
}

bool ConstantDeclarations::contains(llvm::DWARFDie scope, uint32_t line) {
  const auto found = scope ? lines_.find({scope.getOffset(), line}) : lines_.end();
  if (found == lines_.end()) return false;
  auto& [variables, answer] = found->second;
  if (!answer) answer = llvm::all_of(variables, starts_as_constant);
  return *answer;
}

}  // namespace profpipe::symbols
