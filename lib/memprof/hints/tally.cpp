#include "memprof/hints/tally.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::memprof {
namespace {

void accumulate(uint64_t& sum, uint64_t bytes) { sum = llvm::SaturatingAdd(sum, bytes); }

/// Returns the index in kPartNames of the category that a context belongs to.
size_t part_of(const Hint& hint) {
  const bool is_cold = hint.type == Type::kCold;
  switch (hint.fate) {
    case Fate::kHinted: return is_cold ? 0 : hint.type == Type::kNotCold ? 2 : 3;
    case Fate::kIgnored: return hint.hint == Type::kCold ? 1 : 4;
    case Fate::kCloning: return is_cold ? 5 : 6;
    case Fate::kPruned: return 7;
    case Fate::kDiscarded: return 8;
    case Fate::kDuplicate: return 9;
    default: return 10;
  }
}

}  // namespace

void Tally::add(const Hint& hint) {
  for (Amount* amount : {&total_, &parts_[part_of(hint)]}) {
    ++amount->contexts;
    accumulate(amount->bytes, hint.bytes);
  }
  if (hint.fate == Fate::kDuplicate || hint.fate == Fate::kUnmatched) return;
  const auto side = hint.type == Type::kCold ? &SweepRow::captured : &SweepRow::wrong;
  accumulate(at_stake_.*side, hint.bytes);
  if (hint.cold_from >= 0) accumulate(gains_[hint.cold_from].*side, hint.bytes);
}

std::array<SweepRow, kOff + 1> Tally::sweep() const {
  std::array<SweepRow, kOff + 1> rows = gains_;
  for (size_t threshold = kOff; threshold > 0; --threshold) {
    accumulate(rows[threshold - 1].captured, rows[threshold].captured);
    accumulate(rows[threshold - 1].wrong, rows[threshold].wrong);
  }
  return rows;
}

uint32_t Tally::recommend(double max_wrong) const {
  const std::array<SweepRow, kOff + 1> rows = sweep();
  const long double allowed = static_cast<long double>(at_stake_.wrong) * max_wrong;
  uint32_t best = kOff;
  for (uint32_t threshold = kOff; threshold-- > 0;) {
    if (static_cast<long double>(rows[threshold].wrong) * 100 > allowed) break;
    if (rows[threshold].captured > rows[best].captured) best = threshold;
  }
  return best;
}

}  // namespace profpipe::memprof
