// The parts of a linked ELF file that locate code: its segments, sections and symbols.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"

namespace llvm {
class MemoryBuffer;
namespace object {
class ObjectFile;
}
}  // namespace llvm

namespace profpipe::sample::perf {

/// All of this class must be used under guarded().
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  /// Throws unless the file is a program or a shared library for x86-64 or AArch64.
  explicit ElfFile(const std::string& path);
  ~ElfFile();

  const std::string& path() const { return path_; }
  const std::string& name() const { return input_.name(); }
  const llvm::object::ObjectFile& object() const { return *object_; }
  const std::string& build_id() const { return build_id_; }
  bool has_fixed_address() const { return has_fixed_address_; }
  bool is_x86() const;

  /// False for a file that holds only the debug information of another.
  bool has_code() const { return has_code_; }
  bool has_dwarf() const { return has_dwarf_; }

  /// Returns the address of the code at an offset in the file.
  std::optional<uint64_t> code_address(uint64_t offset) const;
  bool is_code(uint64_t address) const;

  /// Returns the bytes that are loaded from `address` to the end of its segment.
  std::string_view bytes_at(uint64_t address) const;

  /// Returns the contents of a section, which are empty if there is none.
  std::string_view section(std::string_view name) const;

  std::optional<uint64_t> address_of_symbol(std::string_view name) const;

  /// The symbols of code, sorted by address. One without a size reaches to the next.
  std::span<const Symbol> code_symbols() const { return symbols_; }

  /// Returns the symbols that start at the last such address up to `address`.
  std::span<const Symbol> symbols_before(uint64_t address) const;

 private:
  struct Segment {
    uint64_t address;
    uint64_t offset;
    uint64_t size;
    bool is_code;
  };

  void load();
  void read_headers();
  void read_symbols();

  std::string path_;
  io::Input input_;
  std::unique_ptr<llvm::MemoryBuffer> buffer_;
  std::unique_ptr<llvm::object::ObjectFile> object_;
  std::string build_id_;
  bool has_fixed_address_ = false;
  bool has_code_ = false;
  bool has_dwarf_ = false;
  std::vector<Segment> segments_;
  std::vector<Symbol> symbols_;
};

}  // namespace profpipe::sample::perf
