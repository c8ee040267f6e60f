#include "sample/perf/llvm/elf_binary.h"

#include <deque>
#include <filesystem>
#include <map>

#include "sample/perf/llvm/debug_info.h"
#include "sample/perf/llvm/disassembler.h"
#include "sample/perf/llvm/probes.h"
#include "support/llvm/guard.h"

namespace profpipe::sample::perf {
namespace {

namespace fs = std::filesystem;

/// Returns the path without links, or an empty one if there is no such file.
fs::path resolved(const fs::path& path) {
  std::error_code unused;
  return fs::canonical(path, unused);
}

/// Looks for the debug file of a stripped binary where GDB does.
std::unique_ptr<ElfFile> find_debug_file(const ElfFile& binary) {
  const std::string& id = binary.build_id();
  if (id.empty()) return nullptr;
  const std::string_view link = binary.section(".gnu_debuglink");
  const fs::path name = fs::path(link.substr(0, link.find('\0'))).filename();
  const fs::path directory = resolved(binary.path()).parent_path();
  for (const fs::path& path :
       {directory / name, directory / ".debug" / name,
        fs::path("/usr/lib/debug/.build-id") / id.substr(0, 2) / (id.substr(2) + ".debug")}) {
    std::error_code unused;
    if (!fs::is_regular_file(path, unused)) continue;
    auto file = std::make_unique<ElfFile>(path);
    if (file->build_id() == id && file->has_dwarf()) return file;
  }
  return nullptr;
}

class ElfBinary : public Binary {
 public:
  /// The files are all of one build.
  ElfBinary(std::vector<std::unique_ptr<ElfFile>> files, Warn warn)
      : files_(std::move(files)), code_(first_that(&ElfFile::has_code)), warn_(std::move(warn)) {
    if (!code_.has_code()) {
      throw Error(code_.name(),
                  ": expected a binary with code, found only debug information; give "
                  "both files with --binary");
    }
    for (const auto& file : files_) {
      identity_.file_names.push_back(fs::path(file->path()).filename());
      const fs::path target = resolved(file->path());
      if (!target.empty()) identity_.file_names.push_back(target.filename());
    }
    if (!first_that(&ElfFile::has_dwarf).has_dwarf()) {
      if (auto found = find_debug_file(code_)) files_.push_back(std::move(found));
    }
    debug_ = &first_that(&ElfFile::has_dwarf);

    identity_.name = code_.name();
    identity_.build_id = code_.build_id();
    identity_.has_fixed_address = code_.has_fixed_address();
    identity_.has_debug_information = debug_->has_dwarf();
    if (has_probes(*debug_)) identity_.flags |= kProbes;
    if (debug_->address_of_symbol("__llvm_fs_discriminator__")) identity_.flags |= kFlowSensitive;
  }

  const Identity& identity() const override { return identity_; }

  uint64_t address_of(const MappedFile& file, uint64_t counted) const override {
    std::optional<uint64_t> address = counted;
    if (file.base == MappedFile::Base::kFileStart) address = code_.code_address(counted);
    if (file.base == MappedFile::Base::kKernelSymbol) {
      const auto [known, is_new] = kernel_symbols_.try_emplace(file.symbol);
      if (is_new) known->second = debug_->address_of_symbol(file.symbol);
      if (!known->second) {
        throw Error(identity_.name, ": expected the symbol ", excerpt(file.symbol),
                    ", by which the recording locates the kernel");
      }
      address = *known->second + counted;
    }
    return address && code_.is_code(*address) ? std::min(*address, kOutside) : kOutside;
  }

  const BinaryFunction* function_at(uint64_t address) override {
    const auto next = by_end_.upper_bound(address);
    if (next != by_end_.end() && next->second.begin <= address) return next->second.function;
    if (!code_.is_code(address)) return nullptr;

    BinaryFunction found = debug_info().take_function(address);
    if (found.parts.empty()) found = function_of_symbol(address);
    if (found.parts.empty()) return nullptr;
    if (!disassembler_) disassembler_.emplace(code_);
    disassembler_->disassemble(found);
    const BinaryFunction& function = functions_.emplace_back(std::move(found));
    for (const BinaryFunction::Part& part : function.parts)
      by_end_[part.end] = {part.begin, &function};
    return &function;
  }

  SourceLine line_at(uint64_t address) override { return debug_info().line_at(address); }

  std::vector<Probe> probes_of(std::span<const BinaryFunction* const> functions) override {
    return read_probes(*debug_, functions, probe_scopes_);
  }

 private:
  struct KnownPart {
    uint64_t begin = 0;
    const BinaryFunction* function = nullptr;
  };

  /// Returns the first file that has a property, or else the first of all.
  const ElfFile& first_that(bool (ElfFile::*has)() const) const {
    const auto found = std::ranges::find_if(files_, has);
    return **(found == files_.end() ? files_.begin() : found);
  }

  DebugInfo& debug_info() {
    if (!debug_info_) {
      debug_info_.emplace(*debug_, code_.path() + ".dwp", (identity_.flags & kFlowSensitive) != 0,
                          warn_);
    }
    return *debug_info_;
  }

  /// Describes code that DWARF does not cover. Its name is of use only with probes.
  BinaryFunction function_of_symbol(uint64_t address) const {
    BinaryFunction function;
    for (const ElfFile::Symbol& symbol : debug_->symbols_before(address)) {
      if (address >= symbol.end) continue;
      if ((identity_.flags & kProbes) != 0) function.name = canonical_name(symbol.name);
      function.parts = {{symbol.begin, symbol.end, true}};
      // Between the end of what DWARF covers and the next symbol there is only padding.
      const auto covered = by_end_.upper_bound(symbol.begin);
      if (covered != by_end_.end() && covered->second.begin < symbol.end) return {};
    }
    return function;
  }

  std::vector<std::unique_ptr<ElfFile>> files_;
  const ElfFile& code_;
  const ElfFile* debug_ = nullptr;
  Warn warn_;
  Identity identity_;
  std::optional<DebugInfo> debug_info_;
  std::optional<Disassembler> disassembler_;
  std::deque<BinaryFunction> functions_;
  std::map<uint64_t, KnownPart> by_end_;
  std::deque<Scope> probe_scopes_;
  mutable std::map<std::string, std::optional<uint64_t>> kernel_symbols_;
};

bool is_same_build(const ElfFile& a, const ElfFile& b) {
  std::error_code unused;
  return a.build_id().empty() ? fs::equivalent(a.path(), b.path(), unused)
                              : a.build_id() == b.build_id();
}

}  // namespace

std::vector<std::unique_ptr<Binary>> open_binaries(const std::vector<std::string>& paths,
                                                   const Warn& warn) {
  std::vector<std::vector<std::unique_ptr<ElfFile>>> builds;
  for (const std::string& path : paths) {
    std::unique_ptr<ElfFile> file;
    guarded(io::input_name(path), [&] { file = std::make_unique<ElfFile>(path); });
    auto build = std::ranges::find_if(
        builds, [&](const auto& files) { return is_same_build(*files.front(), *file); });
    if (build == builds.end()) build = builds.emplace(build);
    build->push_back(std::move(file));
  }

  std::vector<std::unique_ptr<Binary>> binaries;
  for (auto& files : builds) {
    guarded(std::string(files.front()->name()),
            [&] { binaries.push_back(std::make_unique<ElfBinary>(std::move(files), warn)); });
  }
  return binaries;
}

}  // namespace profpipe::sample::perf
