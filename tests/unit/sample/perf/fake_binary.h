// A binary that is described by its control flow, with one byte for each instruction.
#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "sample/perf/binary.h"

namespace profpipe::sample::perf {

struct Op {
  Flow flow = Flow::kNext;
  uint64_t target = kOutside;
  bool is_padding = false;
};

class FakeBinary : public Binary {
 public:
  BinaryFunction& add(uint64_t address, const std::vector<Op>& code) {
    BinaryFunction& function = functions_.emplace_back();
    function.parts = {{address, address + code.size(), true}};
    for (const Op& op : code) {
      function.instructions.push_back({.address = address++,
                                       .target = op.target,
                                       .size = 1,
                                       .flow = op.flow,
                                       .is_padding = op.is_padding});
    }
    return function;
  }

  const BinaryFunction* function_at(uint64_t address) override {
    const auto found = std::ranges::find_if(functions_, [&](const BinaryFunction& function) {
      return function.find(address).has_value();
    });
    return found == functions_.end() ? nullptr : &*found;
  }

  const Identity& identity() const override { return identity_; }
  uint64_t address_of(const MappedFile& /*file*/, uint64_t counted) const override {
    return counted;
  }
  SourceLine line_at(uint64_t /*address*/) override { return {}; }
  std::vector<Probe> probes_of(std::span<const BinaryFunction* const> /*functions*/) override {
    return {};
  }

 private:
  Identity identity_;
  std::deque<BinaryFunction> functions_;
};

}  // namespace profpipe::sample::perf
