#include "instr/raw/address_map.h"

#include <algorithm>

namespace profpipe::instr::raw {

AddressMap::AddressMap(const Sections& run) {
  const Encoding& encoding = run.encoding;
  const RecordFormat format(encoding);
  for (size_t i = 0; i < run.records.size(); i += format.size) {
    const char* record = &run.records[i];
    if (const uint64_t address = encoding.load_pointer(record + format.function_address))
      functions_.emplace_back(address, encoding.order.load<uint64_t>(record));
  }
  // Functions that the linker has folded share an address. LLVM takes the one that this unstable
  // sort leaves first, and so do we.
  std::sort(functions_.begin(), functions_.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });

  for (size_t i = 0; i < run.vtables.size(); i += format.vtable_record_size) {
    const char* field = &run.vtables[i + RecordFormat::kVtableAddress];
    const auto size = encoding.order.load<uint32_t>(field + encoding.pointer_size);
    if (const uint64_t address = encoding.load_pointer(field))
      vtables_.push_back({address + size, address, encoding.order.load<uint64_t>(&run.vtables[i])});
  }
  std::ranges::stable_sort(vtables_, {}, &Vtable::end);
}

uint64_t AddressMap::guid_at(ValueKind kind, uint64_t address) const {
  if (kind == kVtable) {  // An object points into the middle of its vtable.
    const auto found = std::ranges::upper_bound(vtables_, address, {}, &Vtable::end);
    return found != vtables_.end() && found->start <= address ? found->guid : 0;
  }
  const auto found = std::ranges::lower_bound(functions_, std::pair(address, uint64_t{0}),
                                              [](auto a, auto b) { return a.first < b.first; });
  return found != functions_.end() && found->first == address ? found->second : 0;
}

std::optional<uint64_t> load_bias(const Sections& model, const Sections& run) {
  const Encoding encoding = run.encoding;
  const RecordFormat format(encoding);
  // The distances are all equal if their AND is their OR. That needs no branch for each address.
  uint64_t common_bits = UINT64_MAX;
  uint64_t any_bits = 0;
  bool has_address = false;
  bool is_null_in_one = false;
  const auto compare = [&](std::string_view before, std::string_view after, size_t field,
                           size_t stride) {
    for (size_t i = field; i < before.size(); i += stride) {
      const uint64_t from = encoding.load_pointer(&before[i]);
      const uint64_t to = encoding.load_pointer(&after[i]);
      common_bits &= (to - from) | -static_cast<uint64_t>(from == 0);
      any_bits |= to - from;
      has_address |= from != 0;
      is_null_in_one |= (from == 0) != (to == 0);
    }
  };
  compare(model.records, run.records, format.function_address, format.size);
  compare(model.vtables, run.vtables, RecordFormat::kVtableAddress, format.vtable_record_size);
  if (is_null_in_one || (has_address && common_bits != any_bits)) return std::nullopt;
  return any_bits;
}

}  // namespace profpipe::instr::raw
