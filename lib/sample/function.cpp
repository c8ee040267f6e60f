#include "sample/function.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace profpipe::sample {
namespace {

std::vector<uint32_t> preorder(const std::vector<Body>& bodies, const names::Order& order) {
  std::vector<uint32_t> inlinees(bodies.size() - 1);
  std::iota(inlinees.begin(), inlinees.end(), 1);
  std::ranges::sort(inlinees, {}, [&](uint32_t i) {
    const Body& body = bodies[i];
    return std::tuple(body.parent, body.site.key(), order.rank(body.name), body.checksum);
  });

  std::vector<uint32_t> sizes(bodies.size(), 1);
  for (size_t i = bodies.size() - 1; i > 0; --i) sizes[bodies[i].parent] += sizes[i];

  // A parent comes before its inlinees, so its position is assigned before they need it.
  std::vector<uint32_t> result(bodies.size(), 0);
  std::vector<uint32_t> next_position(bodies.size(), 1);
  for (const uint32_t i : inlinees) {
    const uint32_t position = next_position[bodies[i].parent];
    next_position[bodies[i].parent] += sizes[i];
    next_position[i] = position + 1;
    result[position] = i;
  }
  return result;
}

}  // namespace

void Function::clear() {
  flags = 0;
  head = 0;
  line = 0;
  callers.clear();
  bodies.clear();
  counts.clear();
  vtables.clear();
}

void select_bodies(Function& function, std::span<const uint32_t> kept) {
  std::vector<uint32_t> new_indexes(function.bodies.size(), kNoBody);
  std::vector<Body> bodies;
  bodies.reserve(kept.size());
  for (const uint32_t old : kept) {
    new_indexes[old] = static_cast<uint32_t>(bodies.size());
    Body& body = bodies.emplace_back(function.bodies[old]);
    if (body.parent != kNoBody) body.parent = new_indexes[body.parent];
  }
  function.bodies = std::move(bodies);
  for (std::vector<Count>* counts : {&function.counts, &function.vtables}) {
    for (Count& count : *counts) count.body = new_indexes[count.body];
    std::erase_if(*counts, [](const Count& count) { return count.body == kNoBody; });
  }
}

void sort_function(Function& function, const names::Order& order) {
  select_bodies(function, preorder(function.bodies, order));
  std::ranges::sort(function.counts, [&](const Count& a, const Count& b) {
    if (a.body != b.body) return a.body < b.body;
    if (a.location != b.location) return a.location < b.location;
    if (a.is_line() || b.is_line()) return !b.is_line();
    return a.value != b.value ? a.value > b.value : order(a.name, b.name);
  });
  std::ranges::sort(function.vtables, {}, [&](const Count& count) {
    return std::tuple(count.body, count.location.key(), order.rank(count.name));
  });
}

uint64_t sum_of_lines(std::span<const Count> counts) {
  uint64_t sum = 0;
  for (const Count& count : counts)
    sum = llvm::SaturatingAdd(sum, count.is_line() ? count.value : 0);
  return sum;
}

std::string label(Location location) {
  std::string text = std::to_string(location.offset);
  if (location.discriminator != 0) text += "." + std::to_string(location.discriminator);
  return text;
}

std::string label(const Function& function, const names::Pool& pool) {
  if ((function.flags & kContexts) == 0) return pool.label(function.root().name);
  std::string text = "[";
  for (const Frame& frame : function.callers) {
    text += pool.label(frame.name) + ":" + label(frame.site) + " @ ";
  }
  return text + pool.label(function.root().name) + "]";
}

}  // namespace profpipe::sample
