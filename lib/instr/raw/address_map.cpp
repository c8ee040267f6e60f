#include "instr/raw/address_map.h"

#include <algorithm>

namespace profpipe::instr::raw {

/// The records of one run's functions or of its vtables.
class AddressMap::Records {
 public:
  Records(const Sections& run, ValueKind kind) : kind_(kind), encoding_(run.encoding) {
    const RecordFormat format(encoding_);
    bytes_ = kind == kVtable ? run.vtables : run.records;
    stride_ = kind == kVtable ? format.vtable_record_size : format.size;
    address_field_ = kind == kVtable ? RecordFormat::kVtableAddress : format.function_address;
  }

  ValueKind kind() const { return kind_; }
  size_t size() const { return bytes_.size() / stride_; }
  uint64_t guid(size_t i) const { return encoding_.order.load<uint64_t>(&bytes_[i * stride_]); }

  uint64_t address(size_t i) const {
    return encoding_.load_pointer(&bytes_[i * stride_ + address_field_]);
  }

  /// The extents of the records that have an address and for which `is_wanted(index)` holds.
  template <typename Predicate>
  std::vector<Extent> sorted_extents(const Predicate& is_wanted) const {
    std::vector<Extent> extents;
    for (uint32_t i = 0, count = size(); i < count; ++i) {
      if (is_wanted(i) && address(i) != 0)
        extents.push_back({address(i) + byte_size(i) - 1, byte_size(i), i});
    }
    // Functions that the linker has folded share an address. LLVM takes the one that this unstable
    // sort leaves first, and so do we.
    std::sort(extents.begin(), extents.end(),
              [](const Extent& a, const Extent& b) { return a.last < b.last; });
    return extents;
  }

 private:
  /// A call goes to the first byte of a function, but an object points into its vtable.
  uint32_t byte_size(size_t i) const {
    if (kind_ != kVtable) return 1;
    return encoding_.order.load<uint32_t>(
        &bytes_[i * stride_ + address_field_ + encoding_.pointer_size]);
  }

  ValueKind kind_;
  Encoding encoding_;
  std::string_view bytes_;
  size_t stride_;
  size_t address_field_;
};

AddressMap::AddressMap(const Sections& first_run) : names_address_(first_run.names_address) {
  for (const ValueKind kind : {kCallTarget, kVtable}) {
    Table& table = kind == kVtable ? vtables_ : functions_;
    const Records records(first_run, kind);
    table.extents = records.sorted_extents([](size_t) { return true; });
    table.addresses.resize(records.size());
    for (size_t i = 0; i < records.size(); ++i) table.addresses[i] = records.address(i);
  }
}

size_t AddressMap::bytes() const {
  return functions_.addresses.size() * sizeof(uint64_t) +
         functions_.extents.size() * sizeof(Extent);
}

void AddressMap::resolve(const Table& table, const Records& records, uint64_t bias,
                         std::span<ValueCount> values) {
  const auto has_strayed = [&](size_t i) {
    const uint64_t first = table.addresses[i];
    return records.address(i) != first + (bias & -static_cast<uint64_t>(first != 0));
  };
  const std::vector<Extent> strays = records.sorted_extents(has_strayed);

  const auto find = [](std::span<const Extent> extents, uint64_t address, const auto& is_valid) {
    for (auto extent = std::ranges::lower_bound(extents, address, {}, &Extent::last);
         extent != extents.end() && extent->last - address < extent->size; ++extent) {
      if (is_valid(extent->record)) return std::optional(extent->record);
    }
    return std::optional<uint32_t>();
  };
  for (ValueCount& value : values) {
    if (value.kind != records.kind()) continue;
    std::optional<uint32_t> record =
        find(table.extents, value.value - bias, [&](size_t i) { return !has_strayed(i); });
    if (!record) record = find(strays, value.value, [](size_t) { return true; });
    value.value = record ? records.guid(*record) : 0;
  }
}

void AddressMap::resolve(const Sections& run, std::span<ValueCount> values) const {
  if (values.empty()) return;
  const uint64_t bias = run.names_address - names_address_;
  resolve(functions_, Records(run, kCallTarget), bias, values);
  resolve(vtables_, Records(run, kVtable), bias, values);
}

}  // namespace profpipe::instr::raw
