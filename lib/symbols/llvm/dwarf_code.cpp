#include "symbols/llvm/dwarf_code.h"

#include <llvm/DebugInfo/DWARF/DWARFUnit.h>

#include <algorithm>
#include <set>
#include <span>

namespace profpipe::symbols {
namespace {

namespace dwarf = llvm::dwarf;
using llvm::DWARFDie;
using Range = llvm::DWARFAddressRange;
using Rows = std::span<const LineRow>;

llvm::DWARFAddressRangesVector ranges_of(DWARFDie die) {
  llvm::DWARFAddressRangesVector ranges =
      llvm::expectedToOptional(die.getAddressRanges()).value_or(llvm::DWARFAddressRangesVector());
  std::erase_if(ranges, [](const Range& range) { return range.LowPC >= range.HighPC; });
  return ranges;
}

/// Returns the value of the last key that is not above `address`, or an empty value.
template <typename Value>
Value value_at(const std::map<Address, Value>& values, Address address) {
  const auto after = values.upper_bound(address);
  return after == values.begin() ? Value() : std::prev(after)->second;
}

constexpr uint64_t kUnrelated = UINT64_MAX;

/// How many lines below the function's declaration its code would start, if `row` were its first.
uint64_t distance(DWARFDie function, const LineRow& row) {
  const uint64_t line = function.getDeclLine();
  const auto file = dwarf::toUnsigned(function.findRecursively(dwarf::DW_AT_decl_file));
  return file == row.File && row.Line >= line ? row.Line - line : kUnrelated;
}

bool has_inlined_code(const FunctionCode& code) {
  return llvm::any_of(code.calls(), [](DWARFDie call) {
    return call.getTag() == dwarf::DW_TAG_inlined_subroutine;
  });
}

/// The sequences of a line table. Each includes the row that ends it.
class Sequences {
 public:
  Sequences(const LineTable& table, bool is_linked) {
    for (const llvm::DWARFDebugLine::Sequence& sequence : table.Sequences) {
      if (is_linked && sequence.LowPC == 0) continue;  // The linker discarded this code.
      by_start_[{sequence.LowPC, sequence.SectionIndex}].push_back(
          Rows(table.Rows)
              .subspan(sequence.FirstRowIndex, sequence.LastRowIndex - sequence.FirstRowIndex));
    }
  }

  /// Adds the rows in one of a function's ranges. If folded functions have left several sequences
  /// there, the function's own is the one that starts closest below its declaration.
  void claim(DWARFDie function, const Range& range, FunctionCode& code) {
    auto group = by_start_.upper_bound({range.LowPC, range.SectionIndex});
    if (group != by_start_.begin()) --group;
    for (; group != by_start_.end() && group->first < Address{range.HighPC, range.SectionIndex};
         ++group) {
      if (group->first.SectionIndex != range.SectionIndex) continue;
      const Rows rows = std::ranges::min(group->second, {}, [&](Rows candidate) {
        return std::pair(distance(function, candidate.front()),
                         claimed_.contains(candidate.data()));
      });
      const auto address = [](const LineRow& row) { return row.Address.Address; };
      for (auto row = std::ranges::lower_bound(rows, range.LowPC, {}, address);
           row != rows.end() && address(*row) < range.HighPC; ++row) {
        if (address(*row) == address(rows.back())) break;
        code.add_row(row->Address, *row);
        claimed_.insert(rows.data());
      }
    }
  }

  std::vector<Rows> unclaimed() const {
    std::vector<Rows> result;
    for (const auto& [start, group] : by_start_) {
      for (const Rows rows : group) {
        if (!claimed_.contains(rows.data())) result.push_back(rows);
      }
    }
    return result;
  }

 private:
  std::map<Address, std::vector<Rows>> by_start_;
  std::set<const LineRow*> claimed_;
};

/// lld keeps the rows of a folded function, but moves the function to address 0 as if it had been
/// discarded. So each sequence that is left over goes to the nearest such function of its size. The
/// addresses of inlined code are lost, so a function that has any gets no rows.
void visit_folded(const std::multimap<uint64_t, DWARFDie>& discarded_by_size,
                  const std::vector<Rows>& sequences,
                  const std::function<void(const FunctionCode&)>& visit) {
  for (const Rows rows : sequences) {
    const uint64_t start = rows.front().Address.Address;
    const uint64_t size = rows.back().Address.Address - start;
    const auto [first, last] = discarded_by_size.equal_range(size);
    uint64_t least = kUnrelated;
    for (auto entry = first; entry != last; ++entry)
      least = std::min(least, distance(entry->second, rows.front()));
    for (auto entry = first; entry != last && least != kUnrelated; ++entry) {
      if (distance(entry->second, rows.front()) != least) continue;
      FunctionCode code(entry->second);
      if (has_inlined_code(code)) continue;
      for (const LineRow& row : rows) {
        if (row.Address.Address - start < size) code.add_row({row.Address.Address - start}, row);
      }
      code.forget_calls();  // Their addresses are lost too.
      visit(code);
    }
  }
}

}  // namespace

FunctionCode::FunctionCode(DWARFDie function) {
  if (const llvm::DWARFAddressRangesVector ranges = ranges_of(function); !ranges.empty())
    entry_ = {ranges.front().LowPC, ranges.front().SectionIndex};
  add_scope(function);
  add_children(function);
}

const LineRow* FunctionCode::prologue() const {
  const auto ends_prologue = [](const auto& entry) { return entry.second->PrologueEnd; };
  const auto first = rows_.find(entry_);
  if (first == rows_.end() || ends_prologue(*first)) return nullptr;
  return std::any_of(first, rows_.end(), ends_prologue) ? first->second : nullptr;
}

const LineRow* FunctionCode::row_at(Address address) const {
  // GCC can start the cold part of a function, which has its own section, without a row.
  const LineRow* row = scope_at(address) ? value_at(rows_, address) : nullptr;
  return row != nullptr && row->Address.SectionIndex == address.SectionIndex ? row : nullptr;
}

DWARFDie FunctionCode::scope_at(Address address) const { return value_at(scopes_, address); }

void FunctionCode::add_scope(DWARFDie scope) {
  for (const Range& range : ranges_of(scope)) {
    const Address start{range.LowPC, range.SectionIndex};
    const Address end{range.HighPC, range.SectionIndex};
    const DWARFDie outer = scope_at(end);
    scopes_.erase(scopes_.lower_bound(start), scopes_.lower_bound(end));
    scopes_[start] = scope;
    scopes_[end] = outer;
  }
}

void FunctionCode::add_children(DWARFDie parent) {
  for (const DWARFDie die : parent.children()) {
    const dwarf::Tag tag = die.getTag();
    if (tag == dwarf::DW_TAG_subprogram) continue;
    if (tag == dwarf::DW_TAG_inlined_subroutine) add_scope(die);
    if (tag == dwarf::DW_TAG_inlined_subroutine || tag == dwarf::DW_TAG_call_site ||
        tag == dwarf::DW_TAG_GNU_call_site)
      calls_.push_back(die);
    if (tag == dwarf::DW_TAG_variable && die.find(dwarf::DW_AT_location)) variables_.push_back(die);
    add_children(die);
  }
}

DWARFDie enclosing_subroutine(DWARFDie die) {
  DWARFDie scope = die.getParent();
  while (scope && !scope.isSubroutineDIE()) scope = scope.getParent();
  return scope;
}

void for_each_function(llvm::DWARFUnit& unit, const LineTable& table, bool is_linked,
                       const std::function<void(const FunctionCode&)>& visit) {
  Sequences sequences(table, is_linked);
  std::multimap<uint64_t, DWARFDie> discarded_by_size;
  for (const llvm::DWARFDebugInfoEntry& entry : unit.dies()) {
    const DWARFDie die(&unit, &entry);
    if (!die.isSubprogramDIE() || !die.find({dwarf::DW_AT_low_pc, dwarf::DW_AT_ranges})) continue;
    FunctionCode code(die);
    for (const Range& range : ranges_of(die)) {
      if (is_linked && range.LowPC == 0) {
        discarded_by_size.emplace(range.HighPC, die);
      } else {
        sequences.claim(die, range, code);
      }
    }
    visit(code);
  }
  visit_folded(discarded_by_size, sequences.unclaimed(), visit);
}

}  // namespace profpipe::symbols
