// Pairs each function of a DWARF unit with its rows of the line table.
//
// An address alone does not identify a function. In an object file every section starts at 0, and
// after identical code folding several functions and their rows share one address.
#pragma once

#include <llvm/DebugInfo/DWARF/DWARFDebugLine.h>
#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include <functional>
#include <map>
#include <vector>

namespace profpipe::symbols {

using Address = llvm::object::SectionedAddress;
using LineTable = llvm::DWARFDebugLine::LineTable;
using LineRow = llvm::DWARFDebugLine::Row;

/// The machine code of one subprogram.
class FunctionCode {
 public:
  explicit FunctionCode(llvm::DWARFDie function);

  /// A row replaces an earlier one at the same address, which covered no code.
  void add_row(Address address, const LineRow& row) { rows_[address] = &row; }

  void forget_calls() { calls_.clear(); }

  const std::map<Address, const LineRow*>& rows() const { return rows_; }

  /// The call sites and the inlined subroutines, at any depth, in preorder.
  const std::vector<llvm::DWARFDie>& calls() const { return calls_; }

  /// The local variables that have a location, at any depth.
  const std::vector<llvm::DWARFDie>& variables() const { return variables_; }

  /// The first row, if the line table marks it as a prologue, or else null.
  const LineRow* prologue() const;

  /// The row that covers an address, or null.
  const LineRow* row_at(Address address) const;

  /// The innermost inlined subroutine at an address, or else the function. The result is invalid if
  /// the address is outside the function.
  llvm::DWARFDie scope_at(Address address) const;

 private:
  void add_scope(llvm::DWARFDie scope);
  void add_children(llvm::DWARFDie parent);

  Address entry_;
  std::map<Address, const LineRow*> rows_;
  std::map<Address, llvm::DWARFDie> scopes_;  // Each extends to the next.
  std::vector<llvm::DWARFDie> calls_;
  std::vector<llvm::DWARFDie> variables_;
};

/// The innermost inlined subroutine or subprogram around an entry. It is invalid if there is none.
llvm::DWARFDie enclosing_subroutine(llvm::DWARFDie die);

/// Visits each subprogram that has code. One that the linker discarded has no rows.
void for_each_function(llvm::DWARFUnit& unit, const LineTable& table, bool is_linked,
                       const std::function<void(const FunctionCode&)>& visit);

}  // namespace profpipe::symbols
