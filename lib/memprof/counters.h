// What the MemProf runtime counts for one allocation context.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace profpipe::memprof {

/// How the values of a field from two runs are combined.
enum class Rule : uint8_t { kSum, kLeast, kGreatest };

struct Field {
  std::string_view key;
  std::string_view llvm_name;
  Rule rule;
};

/// The first four fields determine the hints, and every profile has them.
constexpr std::array kFields = std::to_array<Field>({
    {"alloc_count", "AllocCount", Rule::kSum},
    {"total_size", "TotalSize", Rule::kSum},
    {"total_lifetime", "TotalLifetime", Rule::kSum},
    {"total_lifetime_access_density", "TotalLifetimeAccessDensity", Rule::kSum},
    {"min_size", "MinSize", Rule::kLeast},
    {"max_size", "MaxSize", Rule::kGreatest},
    {"min_lifetime", "MinLifetime", Rule::kLeast},
    {"max_lifetime", "MaxLifetime", Rule::kGreatest},
    {"min_lifetime_access_density", "MinLifetimeAccessDensity", Rule::kLeast},
    {"max_lifetime_access_density", "MaxLifetimeAccessDensity", Rule::kGreatest},
    {"total_access_count", "TotalAccessCount", Rule::kSum},
    {"min_access_count", "MinAccessCount", Rule::kLeast},
    {"max_access_count", "MaxAccessCount", Rule::kGreatest},
    {"total_access_density", "TotalAccessDensity", Rule::kSum},
    {"min_access_density", "MinAccessDensity", Rule::kLeast},
    {"max_access_density", "MaxAccessDensity", Rule::kGreatest},
    {"num_migrated_cpu", "NumMigratedCpu", Rule::kSum},
    {"num_lifetime_overlaps", "NumLifetimeOverlaps", Rule::kSum},
    {"num_same_alloc_cpu", "NumSameAllocCpu", Rule::kSum},
    {"num_same_dealloc_cpu", "NumSameDeallocCpu", Rule::kSum},
    // The runtime keeps the latest value of these fields. Merged runs have no order, so the minimum
    // or maximum is kept instead.
    {"alloc_timestamp", "AllocTimestamp", Rule::kLeast},
    {"dealloc_timestamp", "DeallocTimestamp", Rule::kGreatest},
    {"alloc_cpu_id", "AllocCpuId", Rule::kGreatest},
    {"dealloc_cpu_id", "DeallocCpuId", Rule::kGreatest},
    {"data_type_id", "DataTypeId", Rule::kGreatest},
});

constexpr size_t kAllocCount = 0;
constexpr size_t kTotalSize = 1;
constexpr size_t kTotalLifetime = 2;
constexpr size_t kTotalLifetimeAccessDensity = 3;
constexpr size_t kRequiredFields = 4;

/// The counter values of one context, indexed like kFields.
class Counters {
 public:
  bool has(size_t field) const { return (present_ >> field & 1) != 0; }
  uint64_t operator[](size_t field) const { return has(field) ? values_[field] : 0; }
  void set(size_t field, uint64_t value);

  /// Scales the sums as if the run had been repeated `weight` times. Returns false if a sum
  /// saturates.
  bool multiply(uint64_t weight);

  /// Combines each field by its rule. A field that either side lacks is dropped, because it would
  /// describe only some of the allocations. Returns false if a sum saturates.
  bool add(const Counters& other);

 private:
  uint32_t present_ = (1 << kRequiredFields) - 1;
  llvm::SmallVector<uint64_t, kRequiredFields> values_ = {0, 0, 0, 0};
};

}  // namespace profpipe::memprof
