#include "sample/perf/llvm/elf_file.h"

#include <llvm/Object/BuildID.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FileSystem.h>

#include "io/format.h"
#include "support/llvm/guard.h"

namespace profpipe::sample::perf {
namespace {

namespace elf = llvm::ELF;
using llvm::object::ELF64LEObjectFile;

constexpr std::string_view kElfMagic = "\177ELF";

const auto& elf_of(const llvm::object::ObjectFile& object) {
  return llvm::cast<ELF64LEObjectFile>(object).getELFFile();
}

/// Calls `visit(name, symbol, section)` for each symbol that is defined in a section.
template <typename Visit>
void for_each_symbol(const ElfFile& owner, const Visit& visit) {
  const auto& file = elf_of(owner.object());
  const auto sections = value_of(file.sections(), owner.name());
  const auto table_of_type = [&](uint32_t type) {
    return llvm::find_if(sections, [&](const auto& section) { return section.sh_type == type; });
  };
  const auto* table = table_of_type(elf::SHT_SYMTAB);
  if (table == sections.end()) table = table_of_type(elf::SHT_DYNSYM);
  if (table == sections.end()) return;
  const llvm::StringRef names = value_of(file.getStringTableForSymtab(*table), owner.name());
  for (const auto& symbol : value_of(file.symbols(table), owner.name())) {
    if (symbol.st_shndx != elf::SHN_UNDEF && symbol.st_shndx < sections.size())
      visit(value_of(symbol.getName(names), owner.name()), symbol, sections[symbol.st_shndx]);
  }
}

}  // namespace

ElfFile::ElfFile(const std::string& path) : path_(path), input_(path) {
  load();
  object_ = value_of(llvm::object::ObjectFile::createELFObjectFile(*buffer_), name());
  const bool is_supported = is_x86() || object_->getArch() == llvm::Triple::aarch64;
  if (!is_supported || !llvm::isa<ELF64LEObjectFile>(*object_)) {
    throw Error(name(), ": expected a binary for x86-64 or AArch64, found ",
                object_->getFileFormatName().str());
  }
  if (object_->isRelocatableObject()) {
    throw Error(name(),
                ": expected a program or a shared library, found an object file or a "
                "kernel module");
  }
  build_id_ = llvm::toHex(llvm::object::getBuildID(object_.get()), true);
  read_headers();
  read_symbols();
}

ElfFile::~ElfFile() = default;

// Unlike other inputs a binary is mapped, since most of its debug information is never looked at.
// If the file shrinks meanwhile, guarded() turns the signal into an error.
void ElfFile::load() {
  if (!input_.peek(kElfMagic.size()).starts_with(kElfMagic))
    io::refuse_format(input_, io::detect_format(input_), "an ELF binary");
  if (path_ != "-" && llvm::sys::fs::is_regular_file(path_)) {
    auto mapped = llvm::MemoryBuffer::getFile(path_, false, false);
    if (mapped && (*mapped)->getBuffer().starts_with(kElfMagic)) buffer_ = std::move(*mapped);
  }
  if (!buffer_) buffer_ = llvm::MemoryBuffer::getMemBuffer(input_.read_all(), path_, false);
}

bool ElfFile::is_x86() const { return object_->getArch() == llvm::Triple::x86_64; }

void ElfFile::read_headers() {
  const auto& file = elf_of(*object_);
  has_fixed_address_ = file.getHeader().e_type == elf::ET_EXEC;
  for (const auto& header : value_of(file.program_headers(), name())) {
    if (header.p_type != elf::PT_LOAD) continue;
    segments_.push_back(
        {header.p_vaddr, header.p_offset, header.p_filesz, (header.p_flags & elf::PF_X) != 0});
  }
  for (const auto& section : value_of(file.sections(), name())) {
    if (section.sh_type == elf::SHT_NOBITS) continue;
    has_code_ |= (section.sh_flags & elf::SHF_EXECINSTR) != 0;
    has_dwarf_ |= value_of(file.getSectionName(section), name()) == ".debug_info";
  }
}

void ElfFile::read_symbols() {
  for_each_symbol(*this, [&](llvm::StringRef text, const auto& symbol, const auto& section) {
    // On AArch64, symbols such as $x only mark where code and data alternate.
    if ((section.sh_flags & elf::SHF_EXECINSTR) == 0 || text.empty() || text.starts_with("$"))
      return;
    const uint64_t section_end = section.sh_addr + section.sh_size;
    symbols_.push_back({text, symbol.st_value,
                        symbol.st_size == 0 ? section_end : symbol.st_value + symbol.st_size});
  });
  std::ranges::stable_sort(symbols_, {}, &Symbol::begin);
  uint64_t next = UINT64_MAX;
  for (size_t i = symbols_.size(); i-- > 0;) {
    if (i + 1 < symbols_.size() && symbols_[i + 1].begin > symbols_[i].begin)
      next = symbols_[i + 1].begin;
    symbols_[i].end = std::min(symbols_[i].end, next);
  }
}

std::optional<uint64_t> ElfFile::code_address(uint64_t offset) const {
  for (const Segment& segment : segments_) {
    if (segment.is_code && offset - segment.offset < segment.size)
      return offset - segment.offset + segment.address;
  }
  return std::nullopt;
}

bool ElfFile::is_code(uint64_t address) const {
  return std::ranges::any_of(segments_, [&](const Segment& segment) {
    return segment.is_code && address - segment.address < segment.size;
  });
}

std::string_view ElfFile::bytes_at(uint64_t address) const {
  for (const Segment& segment : segments_) {
    if (address - segment.address < segment.size)
      return buffer_->getBuffer()
          .substr(segment.offset, segment.size)
          .substr(address - segment.address);
  }
  return {};
}

std::string_view ElfFile::section(std::string_view wanted) const {
  for (const llvm::object::SectionRef& section : object_->sections()) {
    if (std::string_view(value_of(section.getName(), name())) == wanted)
      return value_of(section.getContents(), name());
  }
  return {};
}

std::optional<uint64_t> ElfFile::address_of_symbol(std::string_view wanted) const {
  std::optional<uint64_t> address;
  for_each_symbol(*this, [&](std::string_view text, const auto& symbol, const auto& /*section*/) {
    if (text == wanted) address = symbol.st_value;
  });
  return address;
}

std::span<const ElfFile::Symbol> ElfFile::symbols_before(uint64_t address) const {
  const auto end = std::ranges::upper_bound(symbols_, address, {}, &Symbol::begin);
  if (end == symbols_.begin()) return {};
  return {std::ranges::lower_bound(symbols_, std::prev(end)->begin, {}, &Symbol::begin), end};
}

}  // namespace profpipe::sample::perf
