#include "sample/sum/function_sum.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace profpipe::sample {
namespace {

constexpr Flags kIdentityFlags = kContexts | kProbes;

void accumulate(uint64_t& sum, uint64_t value, uint64_t weight, bool& saturated) {
  if (__builtin_mul_overflow(value, weight, &value) || __builtin_add_overflow(sum, value, &sum))
      [[unlikely]] {
    sum = UINT64_MAX;
    saturated = true;
  }
}

uint64_t entry_hash(Location location, uint32_t owner, Name name) {
  return mix(std::bit_cast<uint64_t>(location), uint64_t{names::index(name)} << 32 | owner);
}

}  // namespace

FunctionSum::FunctionSum(const Function& function) {
  function_.flags = function.flags;
  function_.callers = function.callers;
  const Body& root = function.root();
  function_.bodies.push_back({.name = root.name, .checksum = root.checksum, .origin = root.origin});
}

bool FunctionSum::has_identity_of(const Function& function) const {
  return function.root().name == function_.root().name &&
         function.root().checksum == function_.root().checksum &&
         (function.flags & kIdentityFlags) == (function_.flags & kIdentityFlags) &&
         function.callers == function_.callers;
}

uint64_t identity_hash(const Function& function) {
  uint64_t hash = mix(names::index(function.root().name), function.root().checksum);
  for (const Frame& frame : function.callers)
    hash = mix(hash, entry_hash(frame.site, 0, frame.name));
  return hash;
}

uint32_t FunctionSum::find_or_add_body(const Body& body, uint32_t parent) {
  std::vector<Body>& bodies = function_.bodies;
  const uint64_t hash = entry_hash(body.site, parent, body.name) + body.checksum;
  const auto known = body_index_.find(hash, [&](uint32_t i) {
    const Body& other = bodies[i];
    return other.site == body.site && other.parent == parent && other.name == body.name &&
           other.checksum == body.checksum;
  });
  if (known) return *known;
  body_index_.insert(hash, bodies.size());
  bodies.push_back({body.site, parent, body.name, body.checksum, 0, 0, body.origin});
  return static_cast<uint32_t>(bodies.size() - 1);
}

void FunctionSum::add_counts(const std::vector<Count>& counts, const uint32_t* body_indexes,
                             uint64_t weight, std::vector<Count>& sums, HashIndex& index) {
  for (const Count& count : counts) {
    const uint32_t body = body_indexes[count.body];
    const uint64_t hash = entry_hash(count.location, body, count.name);
    std::optional<uint32_t> position = index.find(hash, [&](uint32_t i) {
      return sums[i].location == count.location && sums[i].body == body &&
             sums[i].name == count.name;
    });
    if (!position) [[unlikely]] {
      position = sums.size();
      index.insert(hash, *position);
      sums.push_back({count.location, body, count.name, 0});
    }
    accumulate(sums[*position].value, count.value, weight, saturated_);
  }
}

void FunctionSum::add(const Function& function, uint64_t weight) {
  function_.flags |= function.flags;
  accumulate(function_.head, function.head, weight, saturated_);

  llvm::SmallVector<uint32_t, 1024> body_indexes;
  body_indexes.reserve(function.bodies.size());
  for (const Body& body : function.bodies) {
    body_indexes.push_back(
        body.parent == kNoBody ? 0 : find_or_add_body(body, body_indexes[body.parent]));
    Body& sum = function_.bodies[body_indexes.back()];
    accumulate(sum.total, body.total, weight, saturated_);
    sum.attributes |= body.attributes;
    sum.origin = std::min(sum.origin, body.origin);
  }
  add_counts(function.counts, body_indexes.data(), weight, function_.counts, count_index_);
  add_counts(function.vtables, body_indexes.data(), weight, function_.vtables, vtable_index_);
}

Function without_repeats(const Function& function) {
  FunctionSum sum(function);
  sum.add(function, 1);
  return std::move(sum.function());
}

}  // namespace profpipe::sample
