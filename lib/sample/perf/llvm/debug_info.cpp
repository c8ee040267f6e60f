#include "sample/perf/llvm/debug_info.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/ProfileData/SampleProf.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <map>
#include <set>

#include "names/suffix.h"

namespace profpipe::sample::perf {

namespace dwarf = llvm::dwarf;
using llvm::DWARFDie;

std::string_view canonical_name(std::string_view name) {
  return llvm::sampleprof::FunctionSamples::getCanonicalFnName(name);
}

class DebugInfo::Reader {
 public:
  Reader(const ElfFile& file, const std::string& package, bool is_flow_sensitive, const Warn& warn)
      : file_(file), is_flow_sensitive_(is_flow_sensitive), warnings_(warn) {
    const auto report = [this](llvm::Error error) {
      // LLVM parses a section without a good unit again for every address.
      const auto [problem, is_new] = problems_.insert(toString(std::move(error)));
      if (is_new) warnings_(concat(file_.name(), ": bad DWARF: ", printable(*problem)));
    };
    context_ = llvm::DWARFContext::create(file.object(),
                                          llvm::DWARFContext::ProcessDebugRelocations::Ignore,
                                          nullptr, package, report, report);
    for (const ElfFile::Symbol& symbol : file.code_symbols())
      symbols_by_stem_.emplace_back(hash_of_stem(symbol.name), symbol.begin);
    std::ranges::sort(symbols_by_stem_);
  }

  ~Reader() { warnings_.finish("warnings about DWARF"); }

  BinaryFunction take_function(uint64_t address) {
    unit_at(address);
    const auto range = ranges_.upper_bound(address);
    if (range == ranges_.begin() || std::prev(range)->second.end <= address) return {};
    const llvm::StringRef name = std::prev(range)->second.name;
    index_namesakes(name);

    BinaryFunction function;
    function.name = canonical_name(name);
    function.parts = std::exchange(parts_by_name_[name], {});
    std::ranges::sort(function.parts, {}, &BinaryFunction::Part::begin);
    for (BinaryFunction::Part& part : function.parts)
      part.is_entry = function.parts.size() == 1 || has_symbol(part.begin, name);
    return function;
  }

  SourceLine line_at(uint64_t address) {
    const Unit* unit = unit_at(address);
    if (unit == nullptr) return {};
    const KnownScope* known = scope_of(unit->entries->getSubroutineForAddress(address));
    if (known == nullptr) return {};
    uint32_t line = 0;
    uint32_t discriminator = 0;
    if (unit->lines != nullptr) {
      const uint32_t row = unit->lines->lookupAddress({address});
      if (row != unit->lines->UnknownRowIndex) {
        line = unit->lines->Rows[row].Line;
        discriminator = unit->lines->Rows[row].Discriminator;
      }
    }
    return {&known->scope, location_in(*known, line, discriminator),
            is_flow_sensitive_
                ? 1
                : llvm::DILocation::getDuplicationFactorFromDiscriminator(discriminator)};
  }

 private:
  struct Unit {
    llvm::DWARFUnit* entries = nullptr;  // With split DWARF, this is in another file.
    const llvm::DWARFDebugLine::LineTable* lines = nullptr;
  };

  struct Range {
    uint64_t end = 0;
    llvm::StringRef name;
  };

  struct KnownScope {
    Scope scope;
    uint32_t first_line = 0;
  };

  static uint64_t hash_of_stem(std::string_view name) {
    return names::hash_of(names::without_suffixes(name));
  }

  const Unit* unit_at(uint64_t address) {
    llvm::DWARFUnit* skeleton = context_->getCompileUnitForCodeAddress(address);
    if (skeleton == nullptr) return nullptr;
    const auto [known, is_new] = units_.try_emplace(skeleton);
    if (is_new) {
      known->second = {&full_unit(*skeleton), context_->getLineTableForUnit(skeleton)};
      index_functions(*known->second.entries);
    }
    return &known->second;
  }

  llvm::DWARFUnit& full_unit(llvm::DWARFUnit& skeleton) {
    const llvm::StringRef split = dwarf::toStringRef(
        skeleton.getUnitDIE().find({dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}));
    if (split.empty()) return skeleton;
    // If the build directory is gone, the file may have moved along with the binary.
    llvm::SmallString<256> beside(llvm::sys::path::parent_path(file_.path()));
    llvm::sys::path::append(beside, llvm::sys::path::filename(split));
    llvm::DWARFUnit* unit = skeleton.getNonSkeletonUnitDIE(false, beside).getDwarfUnit();
    if (unit != nullptr && unit != &skeleton) return *unit;
    warnings_(concat(file_.name(), ": cannot read its debug information in ", printable(split)));
    return skeleton;
  }

  void index_functions(llvm::DWARFUnit& unit) {
    for (const llvm::DWARFDebugInfoEntry& entry : unit.dies()) {
      if (entry.getTag() != dwarf::DW_TAG_subprogram) continue;
      const DWARFDie die(&unit, &entry);
      const auto ranges = llvm::expectedToOptional(die.getAddressRanges());
      const char* name =
          ranges && !ranges->empty() ? die.getName(llvm::DINameKind::LinkageName) : nullptr;
      if (name == nullptr) continue;
      for (const llvm::DWARFAddressRange& range : *ranges)
        add_range(range.LowPC, range.HighPC, name);
    }
  }

  /// Leaves out the code that the linker dropped, or folded into a function that is already known.
  void add_range(uint64_t begin, uint64_t end, llvm::StringRef name) {
    const auto symbols = file_.code_symbols();
    if (begin == 0 || begin >= end || (!symbols.empty() && begin < symbols.front().begin)) return;
    const auto next = ranges_.lower_bound(begin);
    if (next != ranges_.end() && next->first < end) return;
    if (next != ranges_.begin() && std::prev(next)->second.end > begin) return;
    ranges_.emplace_hint(next, begin, Range{end, name});
    parts_by_name_[name].push_back({begin, end});
  }

  /// Static functions of one name share a profile, in which the lines of those that never ran count
  /// zero. The symbol table shows which units have them. A name in many units comes from a header,
  /// so its copies have the same lines and are not worth parsing.
  void index_namesakes(llvm::StringRef name) {
    constexpr size_t kMaxNamesakes = 8;
    const auto namesakes = std::ranges::equal_range(
        symbols_by_stem_, hash_of_stem(name), {}, [](const auto& symbol) { return symbol.first; });
    if (namesakes.size() > kMaxNamesakes) return;
    for (const auto& [hash, address] : namesakes) unit_at(address);
  }

  bool has_symbol(uint64_t address, std::string_view name) const {
    return std::ranges::any_of(file_.symbols_before(address), [&](const ElfFile::Symbol& symbol) {
      return symbol.begin == address && canonical_name(symbol.name) == name;
    });
  }

  Location location_in(const KnownScope& known, uint32_t line, uint32_t discriminator) const {
    return {(line - known.first_line) & kMaxOffset,
            is_flow_sensitive_
                ? discriminator
                : llvm::DILocation::getBaseDiscriminatorFromDiscriminator(discriminator)};
  }

  /// Returns null if the subprogram or inlined subroutine has no name, or lies in one without.
  const KnownScope* scope_of(DWARFDie die) {
    if (!die) return nullptr;
    if (const auto known = by_entry_.find(die.getDebugInfoEntry()); known != by_entry_.end())
      return known->second;
    const char* name = die.getSubroutineName(llvm::DINameKind::LinkageName);
    if (name == nullptr || *name == '\0') return by_entry_[die.getDebugInfoEntry()] = nullptr;

    KnownScope known{{.name = canonical_name(name)}, static_cast<uint32_t>(die.getDeclLine())};
    if (!die.isSubprogramDIE()) {
      DWARFDie parent = die.getParent();
      while (parent && !parent.isSubroutineDIE()) parent = parent.getParent();
      const KnownScope* caller = scope_of(parent);
      if (caller == nullptr) return by_entry_[die.getDebugInfoEntry()] = nullptr;
      uint32_t file = 0;
      uint32_t line = 0;
      uint32_t column = 0;
      uint32_t discriminator = 0;
      die.getCallerFrame(file, line, column, discriminator);
      known.scope.caller = &caller->scope;
      known.scope.site = location_in(*caller, line, discriminator);
    }
    return by_entry_[die.getDebugInfoEntry()] = &scopes_.emplace_back(known);
  }

  const ElfFile& file_;
  bool is_flow_sensitive_;
  FewWarnings warnings_;
  std::set<std::string> problems_;
  std::unique_ptr<llvm::DWARFContext> context_;
  std::vector<std::pair<uint64_t, uint64_t>> symbols_by_stem_;  // A hash, and an address.
  std::map<const llvm::DWARFUnit*, Unit> units_;
  std::map<uint64_t, Range> ranges_;  // By their first address.
  llvm::DenseMap<llvm::StringRef, std::vector<BinaryFunction::Part>> parts_by_name_;
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry*, const KnownScope*> by_entry_;
  std::deque<KnownScope> scopes_;
};

DebugInfo::DebugInfo(const ElfFile& file, const std::string& package, bool is_flow_sensitive,
                     const Warn& warn)
    : reader_(std::make_unique<Reader>(file, package, is_flow_sensitive, warn)) {}

DebugInfo::~DebugInfo() = default;

BinaryFunction DebugInfo::take_function(uint64_t address) {
  return reader_->take_function(address);
}

SourceLine DebugInfo::line_at(uint64_t address) { return reader_->line_at(address); }

}  // namespace profpipe::sample::perf
