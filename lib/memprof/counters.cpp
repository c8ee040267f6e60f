#include "memprof/counters.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace profpipe::memprof {

void Counters::set(size_t field, uint64_t value) {
  if (field >= values_.size()) values_.resize(kFields.size());
  values_[field] = value;
  present_ |= 1U << field;
}

bool Counters::multiply(uint64_t weight) {
  bool fits = true;
  for (size_t field = 0; field < values_.size(); ++field) {
    if (kFields[field].rule != Rule::kSum) continue;
    bool overflowed = false;
    values_[field] = llvm::SaturatingMultiply(values_[field], weight, &overflowed);
    fits &= !overflowed;
  }
  return fits;
}

bool Counters::add(const Counters& other) {
  present_ &= other.present_;
  bool fits = true;
  for (size_t field = 0; field < values_.size(); ++field) {
    if (!has(field)) continue;
    uint64_t& value = values_[field];
    bool overflowed = false;
    switch (kFields[field].rule) {
      case Rule::kSum: value = llvm::SaturatingAdd(value, other[field], &overflowed); break;
      case Rule::kLeast: value = std::min(value, other[field]); break;
      case Rule::kGreatest: value = std::max(value, other[field]); break;
    }
    fits &= !overflowed;
  }
  return fits;
}

}  // namespace profpipe::memprof
