#include "symbols/llvm/elf_symbols.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/MC/MCPseudoProbe.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Path.h>

#include "support/llvm/guard.h"
#include "symbols/llvm/dwarf_code.h"
#include "symbols/llvm/dwarf_constants.h"
#include "symbols/llvm/dwarf_source.h"
#include "symbols/llvm/machine_code.h"

namespace profpipe::symbols {
namespace {

namespace dwarf = llvm::dwarf;
using llvm::DWARFDie;

/// Returns whether the build has flow-sensitive discriminators, which a marker symbol indicates.
bool read_symbol_table(const llvm::object::ObjectFile& file, const std::string& name,
                       Module& into) {
  using llvm::object::SymbolRef;
  const auto& elf = llvm::cast<llvm::object::ELFObjectFileBase>(file);
  bool is_flow_sensitive = false;
  for (const SymbolRef& entry :
       elf.symbols().empty() ? elf.getDynamicSymbolIterators() : elf.symbols()) {
    const llvm::StringRef text = value_of(entry.getName(), name).split('@').first;
    const uint32_t flags = value_of(entry.getFlags(), name);
    if (text.empty() || (flags & SymbolRef::SF_Undefined) != 0) continue;
    is_flow_sensitive |= text == "__llvm_fs_discriminator__";
    if (text.starts_with("_ZTV")) into.add_vtable(text);
    if (value_of(entry.getType(), name) != SymbolRef::ST_Function) continue;
    into[text].linkage = (flags & SymbolRef::SF_Weak) != 0     ? "weak"
                         : (flags & SymbolRef::SF_Global) != 0 ? "external"
                                                               : "internal";
  }
  return is_flow_sensitive;
}

/// Joins the sections of one name as a linker would, since an object file has one for each comdat.
std::string section_bytes(const llvm::object::ObjectFile& file, llvm::StringRef wanted,
                          const std::string& name) {
  std::string bytes;
  for (const llvm::object::SectionRef& section : file.sections()) {
    if (value_of(section.getName(), name) == wanted) bytes += value_of(section.getContents(), name);
  }
  return bytes;
}

/// Returns whether the build has probes.
bool read_probes(const llvm::object::ObjectFile& file, const std::string& name, Module& into) {
  const std::string descriptions = section_bytes(file, ".pseudo_probe_desc", name);
  const std::string probes = section_bytes(file, ".pseudo_probe", name);
  if (descriptions.empty()) return false;
  llvm::MCPseudoProbeDecoder decoder;
  if (!decoder.buildGUID2FuncDescMap(llvm::StringRef(descriptions).bytes_begin(),
                                     descriptions.size()) ||
      !decoder.buildAddress2ProbeMap(llvm::StringRef(probes).bytes_begin(), probes.size(), {},
                                     llvm::MCPseudoProbeDecoder::Uint64Map())) {
    throw Error(name, ": damaged pseudo probe sections");
  }
  const llvm::GUIDProbeFunctionMap& functions = decoder.getGUID2FuncDescMap();
  for (const llvm::MCDecodedPseudoProbeInlineTree& node : decoder.getInlineTreeVec()) {
    const auto description = functions.find(node.Guid);
    if (description == functions.end()) continue;
    Symbol& symbol = into[description->FuncName];
    symbol.is_optimized = true;
    symbol.probes.checksum = description->FuncHash;
    for (const llvm::MCDecodedPseudoProbe& probe : node.getProbes()) {
      if (probe.getIndex() > 0xffff) continue;
      symbol.probes.sites.push_back(
          {.offset = probe.getIndex(), .calls_indirectly = probe.isIndirectCall()});
    }
    for (const llvm::MCDecodedPseudoProbeInlineTree& inlinee : node.getChildren()) {
      const auto callee = functions.find(inlinee.Guid);
      if (callee == functions.end()) continue;
      symbol.probes.sites.push_back({.offset = std::get<1>(inlinee.getInlineSite()),
                                     .callee = into.intern(callee->FuncName)});
    }
  }
  return true;
}

class DwarfReader {
 public:
  DwarfReader(const llvm::object::ObjectFile& file, Module& into, bool is_flow_sensitive,
              bool has_probes)
      : file_(file),
        machine_code_(file),
        into_(into),
        is_flow_sensitive_(is_flow_sensitive),
        has_probes_(has_probes) {}

  void read(llvm::DWARFUnit& skeleton) {
    const LineTable* table = skeleton.getContext().getLineTableForUnit(&skeleton);
    const DWARFDie root = skeleton.getNonSkeletonUnitDIE(false);
    if (table == nullptr || !root) return;
    llvm::DWARFUnit* unit = root.getDwarfUnit();
    module_ = dwarf::toStringRef(root.find(dwarf::DW_AT_name));
    source_ = source_filename(root, *table, file_.getFileName());
    marks_externals_ = llvm::any_of(unit->dies(), [&](const llvm::DWARFDebugInfoEntry& entry) {
      return DWARFDie(unit, &entry).find(dwarf::DW_AT_external).has_value();
    });
    scopes_.clear();
    has_full_scope_ = has_bare_scope_ = false;
    for_each_function(*unit, *table, !file_.isRelocatableObject(),
                      [&](const FunctionCode& code) { read_function(code); });
    // The initializers of globals lack a line and a linkage name under any flags, so a unit is
    // reported only if all of its functions do.
    into_.lacks_profiling_information |= has_bare_scope_ && !has_full_scope_;
  }

  /// Adds the locations that have code, once every unit has been read.
  void add_locations() {
    llvm::DenseMap<Line, int> branches;
    for (const auto& [key, tally] : tallies_) {
      const Line line = {key.first, key.second.first};
      if (tally.has_conditional_branch) ++branches[line];
      if (!tally.is_ignored()) lines_with_code_.insert(line);
    }
    for (const auto& [key, tally] : tallies_) {
      const auto& [symbol, location] = key;
      // Two branches without other code are those of an && or || that ends its line. The operand
      // before it was there too, and has been hoisted or folded into another line.
      const Line line = {symbol, location.first};
      const bool has_lost_code =
          location.second == 0 && branches.lookup(line) > 1 && !lines_with_code_.contains(line);
      symbol->lines.sites.push_back({.offset = location.first,
                                     .discriminator = location.second,
                                     .is_ignored = tally.is_ignored() && !has_lost_code});
    }
  }

 private:
  using Location = std::pair<uint32_t, uint32_t>;  // An offset and a base discriminator.
  using Line = std::pair<Symbol*, uint32_t>;       // A function and an offset.

  /// The symbol that a subprogram or an inlined subroutine belongs to, or null if it has no name.
  Symbol* symbol_of(DWARFDie scope) {
    if (!scope) return nullptr;
    const auto [known, is_new] = scopes_.try_emplace(scope.getOffset());
    const char* name = is_new ? scope.getSubroutineName(llvm::DINameKind::LinkageName) : nullptr;
    if (name == nullptr || *name == '\0') return known->second;

    const bool has_first_line = scope.findRecursively(dwarf::DW_AT_decl_line).has_value();
    const bool is_artificial =
        scope.findRecursively({dwarf::DW_AT_artificial, dwarf::DW_AT_linkage_name}).has_value();
    (has_first_line || is_artificial ? has_full_scope_ : has_bare_scope_) = true;
    if (!has_first_line && !is_artificial) return nullptr;
    Symbol& symbol = into_[name];
    const std::string file =
        scope.getDeclFile(llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath);
    if (symbol.line == 0) {
      symbol.module = module_;
      symbol.file = file;
      symbol.line = static_cast<uint32_t>(scope.getDeclLine());
      symbol.is_optimized = true;
      // DW_AT_external is preferred to the symbol table, which lacks inlined functions and in which
      // the linker has made hidden functions local.
      const bool is_local = marks_externals_ ? !scope.findRecursively(dwarf::DW_AT_external)
                                             : symbol.linkage == "internal";
      if (is_local) symbol.guid = local_guid(source_, name);
    }
    symbol.has_name_collision |=
        symbol.line != scope.getDeclLine() ||
        llvm::sys::path::filename(symbol.file) != llvm::sys::path::filename(file);
    return known->second = &symbol;
  }

  Location location_in(const Symbol& symbol, uint32_t line, uint32_t discriminator) const {
    const bool is_probe =
        has_probes_ && llvm::DILocation::isPseudoProbeDiscriminator(discriminator);
    return {offset_of(line, symbol.line),
            is_flow_sensitive_ && !is_probe
                ? discriminator & 0xff
                : llvm::DILocation::getBaseDiscriminatorFromDiscriminator(discriminator)};
  }

  void add_call(DWARFDie scope, uint32_t line, uint32_t discriminator, Site site) {
    Symbol* symbol = symbol_of(scope);
    if (symbol == nullptr) return;
    if (has_probes_ && site.callee != names::Name::kNone &&
        llvm::DILocation::isPseudoProbeDiscriminator(discriminator)) {
      symbol->probes.sites.push_back(
          {.offset = llvm::PseudoProbeDwarfDiscriminator::extractProbeIndex(discriminator),
           .callee = site.callee});
    }
    std::tie(site.offset, site.discriminator) = location_in(*symbol, line, discriminator);
    symbol->lines.sites.push_back(site);
    lines_with_code_.insert({symbol, site.offset});
  }

  void read_function(const FunctionCode& code) {
    ConstantDeclarations constants(code);
    const LineRow* prologue = code.prologue();
    for (const auto& [address, row] : code.rows()) {
      const DWARFDie scope = code.scope_at(address);
      Symbol* symbol = symbol_of(scope);
      if (symbol == nullptr) continue;
      InstructionTally& tally =
          tallies_[{symbol, location_in(*symbol, row->Line, row->Discriminator)}];
      if (row == prologue || (row->Discriminator == 0 && constants.contains(scope, row->Line))) {
        ++tally.passed_over;
      } else {
        machine_code_.count(*row, tally);
      }
    }
    for (const DWARFDie call : code.calls()) {
      if (call.getTag() == dwarf::DW_TAG_inlined_subroutine) {
        read_inlined_call(call);
      } else {
        read_call(call, code);
      }
    }
  }

  void read_inlined_call(DWARFDie die) {
    const Symbol* callee = symbol_of(die);
    if (callee == nullptr) return;
    uint32_t file = 0;
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t discriminator = 0;
    die.getCallerFrame(file, line, column, discriminator);
    add_call(enclosing_subroutine(die), line, discriminator,
             {.callee = callee->name, .has_only_calls = true});
  }

  void read_call(DWARFDie die, const FunctionCode& code) {
    std::optional<Address> address = dwarf::toSectionedAddress(die.find(dwarf::DW_AT_call_pc));
    if (const auto after = dwarf::toSectionedAddress(
            die.find({dwarf::DW_AT_call_return_pc, dwarf::DW_AT_low_pc}))) {
      address = {after->Address - 1, after->SectionIndex};
    }
    const LineRow* row = address ? code.row_at(*address) : nullptr;
    if (row == nullptr) return;
    const auto origin = die.find({dwarf::DW_AT_call_origin, dwarf::DW_AT_abstract_origin});
    const char* callee =
        origin
            ? die.getAttributeValueAsReferencedDie(*origin).getName(llvm::DINameKind::LinkageName)
            : nullptr;
    add_call(code.scope_at(*address), row->Line, row->Discriminator,
             callee != nullptr && *callee != '\0' ? Site{.callee = into_.intern(callee)}
                                                  : Site{.calls_indirectly = !origin});
  }

  const llvm::object::ObjectFile& file_;
  MachineCode machine_code_;
  Module& into_;
  bool is_flow_sensitive_;
  bool has_probes_;
  std::string module_;
  std::string source_;            // The name that the GUIDs of local functions are made with.
  bool marks_externals_ = false;  // False for a unit that has only line tables.
  bool has_full_scope_ = false;
  bool has_bare_scope_ = false;  // A function has neither a first line nor a linkage name.
  llvm::DenseMap<uint64_t, Symbol*> scopes_;
  llvm::DenseMap<std::pair<Symbol*, Location>, InstructionTally> tallies_;
  llvm::DenseSet<Line> lines_with_code_;  // Other than branches.
};

}  // namespace

void read_elf_symbols(const llvm::object::ObjectFile& file, const std::string& name, Module& into,
                      const Warn& warn) {
  const bool is_flow_sensitive = read_symbol_table(file, name, into);
  DwarfReader reader(file, into, is_flow_sensitive, read_probes(file, name, into));

  into.has_information_elsewhere = !section_bytes(file, ".gnu_debuglink", name).empty();

  std::string fault;
  const auto note_fault = [&](llvm::Error error) { fault = llvm::toString(std::move(error)); };
  const auto note_warning = [&](llvm::Error error) {
    warn(concat(name, ": ", printable(llvm::toString(std::move(error)))));
  };
  const std::unique_ptr<llvm::DWARFContext> context =
      llvm::DWARFContext::create(file, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                 nullptr, "", note_fault, note_warning);
  for (const std::unique_ptr<llvm::DWARFUnit>& unit : context->compile_units()) {
    reader.read(*unit);
    const auto split = unit->getUnitDIE().find({dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name});
    if (split && unit->getNonSkeletonUnitDIE() == unit->getUnitDIE()) {
      into.has_information_elsewhere = true;
      warn(concat(name, ": cannot read its debug information in ",
                  printable(dwarf::toStringRef(split))));
    }
  }
  reader.add_locations();
  if (!fault.empty()) throw Error(name, ": bad DWARF: ", printable(fault));
}

}  // namespace profpipe::symbols
