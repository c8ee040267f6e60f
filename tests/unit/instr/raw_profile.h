// Writes raw profiles for tests, in encodings that no compiler on this machine gives.
#pragma once

#include <llvm/Support/EndianStream.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/MD5.h>

#include <string>
#include <vector>

namespace profpipe::testing {

struct RawFunction {
  std::string name;
  uint64_t hash = 1;
  std::vector<uint64_t> counters;
  uint64_t address = 0;
  std::vector<std::pair<uint64_t, uint64_t>> targets = {};  // Addresses and counts at one site.
};

struct RawEncoding {
  unsigned version = 10;
  bool has_wide_pointers = true;
  llvm::endianness order = llvm::endianness::little;
  uint64_t load_address = 0;
};

/// An IR-level profile without binary ids, bitmaps or vtables.
class RawProfile {
 public:
  RawProfile(const std::vector<RawFunction>& functions, const RawEncoding& encoding = {})
      : encoding_(encoding) {
    std::string names;
    size_t counters = 0;
    for (const RawFunction& function : functions) {
      names += (names.empty() ? "" : "\1") + function.name;
      counters += function.counters.size();
    }
    write_header(functions.size(), counters, llvm::getULEB128Size(names.size()) + 1 + names.size());

    const size_t start = bytes_.size();
    counters = 0;
    for (const RawFunction& function : functions) {
      write_record(function, 8 * counters - (bytes_.size() - start));
      counters += function.counters.size();
    }
    for (const RawFunction& function : functions) writer_.write(llvm::ArrayRef(function.counters));
    llvm::encodeULEB128(names.size(), out_);
    out_ << '\0' << names;
    pad();
    for (const RawFunction& function : functions) write_targets(function);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  void pad() { out_.write_zeros(-bytes_.size() % 8); }

  void word(uint64_t value, unsigned since = 8) {
    if (encoding_.version >= since) writer_.write(value);
  }

  void pointer(uint64_t value, unsigned since = 8) {
    if (encoding_.has_wide_pointers) return word(value, since);
    if (encoding_.version >= since) writer_.write(static_cast<uint32_t>(value));
  }

  void write_header(size_t functions, size_t counters, size_t name_bytes) {
    word(encoding_.has_wide_pointers ? 0xff6c70726f667281 : 0xff6c70726f665281);
    word(uint64_t{1} << 56 | encoding_.version);
    for (const uint64_t size : {size_t{0}, functions, size_t{0}, counters, size_t{0}}) word(size);
    for (const unsigned since : {9, 9, 11, 11, 11}) word(0, since);
    word(name_bytes);
    for (const unsigned since : {8, 9}) word(0, since);
    word(encoding_.load_address);
    for (const unsigned since : {10, 10}) word(0, since);
    word(encoding_.version >= 10 ? 2 : 1);
  }

  void write_record(const RawFunction& function, uint64_t counter_pointer) {
    word(llvm::MD5Hash(function.name));
    word(function.hash);
    pointer(counter_pointer);
    pointer(0, 11);
    pointer(0, 9);
    pointer(function.address);
    pointer(0);
    writer_.write(static_cast<uint32_t>(function.counters.size()));
    writer_.write<uint16_t>(function.targets.empty() ? 0 : 1);
    out_.write_zeros(encoding_.version >= 10 ? 10 : encoding_.version == 9 ? 6 : 2);
    pad();
  }

  void write_targets(const RawFunction& function) {
    if (function.targets.empty()) return;
    const auto count = static_cast<uint32_t>(function.targets.size());
    for (const uint32_t field : {24 + 16 * count, 1U, 0U, 1U}) writer_.write(field);
    out_ << static_cast<char>(count);
    pad();
    for (const auto& [address, calls] : function.targets) {
      word(address);
      word(calls);
    }
  }

  RawEncoding encoding_;
  std::string bytes_;
  llvm::raw_string_ostream out_{bytes_};
  llvm::support::endian::Writer writer_{out_, encoding_.order};
};

}  // namespace profpipe::testing
