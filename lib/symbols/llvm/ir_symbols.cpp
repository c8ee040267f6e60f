#include "symbols/llvm/ir_symbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PseudoProbe.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <array>

#include "support/error.h"
#include "support/text.h"
#include "symbols/llvm/ir_body.h"
#include "symbols/llvm/ir_module.h"
#include "symbols/llvm/ir_passes.h"

namespace profpipe::symbols {
namespace {

/// In the order of llvm::GlobalValue::LinkageTypes.
constexpr std::array kLinkages = std::to_array<std::string_view>(
    {"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
     "appending", "internal", "private", "extern_weak", "common"});
static_assert(kLinkages[llvm::GlobalValue::WeakODRLinkage] == "weak_odr" &&
              kLinkages[llvm::GlobalValue::InternalLinkage] == "internal" &&
              kLinkages[llvm::GlobalValue::CommonLinkage] == "common");

using symbols::name_of;

llvm::StringRef name_of(const llvm::DISubprogram& program) {
  return program.getLinkageName().empty() ? program.getName() : program.getLinkageName();
}

bool any_location(const llvm::Module& module, const auto& predicate) {
  return llvm::any_of(module, [&](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
      return instruction.getDebugLoc() && predicate(*instruction.getDebugLoc());
    });
  });
}

/// The front end labels traps and sanitizer checks with artificial inlined functions on line 0.
bool is_label(const llvm::DISubprogram& program) {
  return program.isArtificial() && program.getLine() == 0;
}

bool is_rust(const llvm::Module& module) {
  return llvm::any_of(module.debug_compile_units(), [](const llvm::DICompileUnit* unit) {
    return unit->getSourceLanguage().getName() == llvm::dwarf::DW_LANG_Rust;
  });
}

/// Before version 19, clang numbered the probes of all blocks before those of calls, and so had
/// other checksums too. The pass that is linked here cannot reproduce either.
bool numbers_probes_otherwise(const llvm::Module& module) {
  constexpr unsigned kFirstWithSameNumbers = 19;
  const llvm::NamedMDNode* producers = module.getNamedMetadata("llvm.ident");
  return producers != nullptr && llvm::any_of(producers->operands(), [](const llvm::MDNode* node) {
           llvm::StringRef version = llvm::cast<llvm::MDString>(node->getOperand(0))
                                         ->getString()
                                         .split("clang version ")
                                         .second;
           unsigned major = 0;
           return !version.consumeInteger(10, major) && major < kFirstWithSameNumbers;
         });
}

/// The optimizer marks nearly every call as a tail call, and a function without calls as norecurse.
bool has_inferred_marks(const llvm::Function& function) {
  return function.doesNotRecurse() ||
         llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
           const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
           return call != nullptr && call->getTailCallKind() == llvm::CallInst::TCK_Tail;
         });
}

/// Whether any pass has run. Clang's front end sets no discriminators and inlines nothing, but
/// rustc's does both.
bool is_optimized(const llvm::Module& module) {
  if (is_rust(module)) return llvm::any_of(module.getFunctionDefs(), has_inferred_marks);
  return module.getNamedMetadata(llvm::PseudoProbeDescMetadataName) != nullptr ||
         any_location(module, [](const llvm::DILocation& at) {
           return at.getDiscriminator() != 0 ||
                  (at.getInlinedAt() != nullptr && !is_label(*at.getScope()->getSubprogram()));
         });
}

/// IR does not say how its discriminators are encoded, but only a flow-sensitive build stores a 1:
/// the usual encoding writes that value as 2.
bool is_flow_sensitive(const llvm::Module& module) {
  return any_location(module,
                      [](const llvm::DILocation& at) { return at.getDiscriminator() == 1; });
}

/// Splitting an LTO unit exports the locals that both parts use, with a hash after their names.
/// The sample loader runs before that.
void restore_locals(llvm::Module& module) {
  constexpr size_t kHashDigits = 32;
  for (llvm::GlobalObject& object : module.global_objects()) {
    const auto [stem, hash] = object.getName().rsplit('.');
    if (!object.hasHiddenVisibility() || hash.size() != kHashDigits ||
        !llvm::all_of(hash, llvm::isHexDigit))
      continue;
    object.setName(stem.str());
    if (!object.isDeclaration()) object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

/// In C++, an alias that is not marked weak is the second name of a constructor or destructor,
/// under which no profile knows it.
const llvm::Function* function_behind(const llvm::GlobalAlias& alias) {
  if (alias.getName().starts_with("_Z") && !alias.hasWeakAnyLinkage()) return nullptr;
  return llvm::dyn_cast_or_null<llvm::Function>(alias.getAliaseeObject());
}

bool computes(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::SelectInst, llvm::SwitchInst,
                   llvm::CallBase>(instruction) &&
         !llvm::isa<llvm::IntrinsicInst>(instruction);
}

class IrReader {
 public:
  IrReader(Module& into, std::string source, bool is_optimized, bool is_flow_sensitive)
      : into_(into),
        source_(std::move(source)),
        is_optimized_(is_optimized),
        is_flow_sensitive_(is_flow_sensitive) {}

  void read_definitions(const llvm::Module& module) {
    BodyHasher bodies;
    for (const llvm::Function& function : module) {
      if (function.isDeclaration()) continue;
      Symbol& symbol = define(function);
      if (const llvm::MDNode* assigned = function.getMetadata("guid"))
        symbol.guid = number(*assigned, 0);
      symbol.body = bodies.hash(function);
      symbol.prototype = types_.prototype(function.getFunctionType());
      if (function.isPresplitCoroutine()) add_coroutine_parts(function);
      const llvm::DISubprogram* program = function.getSubprogram();
      if (program == nullptr) continue;
      set_source(symbol, *program);
      if (!program->getUnit()->getDebugInfoForProfiling() && program->getLinkageName().empty() &&
          program->getName() != name_of(function)) {
        into_.lacks_profiling_information = true;
      }
    }
    for (const llvm::GlobalAlias& alias : module.aliases()) {
      if (const llvm::Function* function = function_behind(alias))
        define(alias).body.emplace(bodies.hash(*function)).can_be_inlined &=
            !alias.isInterposable();
    }
    for (const llvm::GlobalVariable& variable : module.globals()) {
      if (variable.getName().starts_with("_ZTV") && !variable.isDeclaration())
        into_.add_vtable(variable.getName());
    }
  }

  void read_locations(llvm::Module& module, bool of_probes) {
    of_probes_ = of_probes;
    for (llvm::Function& function : module) {
      if (!function.isDeclaration() && function.getSubprogram() != nullptr) read_function(function);
    }
    const llvm::NamedMDNode* descriptions =
        module.getNamedMetadata(llvm::PseudoProbeDescMetadataName);
    if (!of_probes || descriptions == nullptr) return;
    for (const llvm::MDNode* description : descriptions->operands()) {
      const llvm::StringRef name =
          llvm::cast<llvm::MDString>(description->getOperand(2))->getString();
      if (Symbol* symbol = by_debug_name_.lookup(name))
        symbol->probes.checksum = number(*description, 1);
    }
  }

 private:
  static uint64_t number(const llvm::MDNode& node, unsigned operand) {
    return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(operand))->getZExtValue();
  }

  Symbol& define(const llvm::GlobalValue& value) {
    Symbol& symbol = into_[name_of(value)];
    symbol.linkage = kLinkages.at(value.getLinkage());
    symbol.guid = value.hasLocalLinkage() ? local_guid(source_, name_of(value))
                                          : names::guid_of(name_of(value));
    return symbol;
  }

  /// Adds the clones that CoroSplit will create, because profiles contain their names.
  void add_coroutine_parts(const llvm::Function& coroutine) {
    for (const std::string_view part : {".resume", ".destroy", ".cleanup"}) {
      const std::string name = concat(std::string_view(name_of(coroutine)), part);
      into_[name].linkage = "internal";
      into_[name].guid = local_guid(source_, name);
    }
  }

  void set_source(Symbol& symbol, const llvm::DISubprogram& program) {
    symbol.file = program.getFilename();
    symbol.line = program.getLine();
    symbol.is_optimized = is_optimized_;
    by_debug_name_.try_emplace(name_of(program), &symbol);
  }

  LocationTable& table_of(Symbol& symbol) const {
    return of_probes_ ? symbol.probes : symbol.lines;
  }

  Symbol& inlined(const llvm::DISubprogram& program) {
    if (Symbol* known = by_debug_name_.lookup(name_of(program))) return *known;
    Symbol& symbol = into_[name_of(program)];
    if (program.isLocalToUnit()) symbol.guid = local_guid(source_, name_of(program));
    set_source(symbol, program);
    symbol.is_optimized |=
        !is_label(program);  // Even rustc's front end simplifies what it inlines.
    return symbol;
  }

  Site site_at(const llvm::DILocation& at) const {
    if (of_probes_)
      return {llvm::PseudoProbeDwarfDiscriminator::extractProbeIndex(at.getDiscriminator())};
    return {offset_of(at.getLine(), at.getScope()->getSubprogram()->getLine()),
            llvm::DILocation::getBaseDiscriminatorFromDiscriminator(at.getDiscriminator(),
                                                                    is_flow_sensitive_)};
  }

  std::optional<Site> site_of(const llvm::Instruction& instruction) {
    Site site;
    if (of_probes_) {
      const std::optional<llvm::PseudoProbe> probe = llvm::extractProbe(instruction);
      if (!probe) return std::nullopt;
      site.offset = probe->Id;
    } else {
      if (!instruction.getDebugLoc() || llvm::isa<llvm::PHINode>(instruction) ||
          instruction.isDebugOrPseudoInst() || instruction.isLifetimeStartOrEnd()) {
        return std::nullopt;
      }
      site = site_at(*instruction.getDebugLoc());
      site.is_light = !computes(instruction);
      site.is_ignored = llvm::isa<llvm::BranchInst, llvm::IntrinsicInst>(instruction);
      if (!is_optimized_)
        site.shape =
            static_cast<uint16_t>(mix(instruction.getOpcode(), instruction.getType()->getTypeID()));
    }
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        call != nullptr && !call->isInlineAsm()) {
      const auto* callee =
          llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      site.calls_indirectly = callee == nullptr ||
                              callee->getIntrinsicID() == llvm::Intrinsic::coro_resume ||
                              callee->getIntrinsicID() == llvm::Intrinsic::coro_destroy;
      if (callee == nullptr) site.prototype = types_.prototype(call->getFunctionType());
      if (callee != nullptr && !callee->isIntrinsic()) site.callee = into_.intern(name_of(*callee));
      site.has_only_calls = !of_probes_ && site.callee != Name::kNone;
    }
    return site;
  }

  void read_function(llvm::Function& function) {
    Symbol& own = into_[name_of(function)];
    const ControlFlow flow = is_optimized_ ? ControlFlow() : control_flow(function);
    table_of(own).blocks = flow.blocks;
    const auto add = [&](const llvm::DILocation* at, Site site, const llvm::BasicBlock* block) {
      const bool is_inlined = at != nullptr && at->getInlinedAt() != nullptr;
      if (!is_inlined) site.block = flow.groups.lookup_or(block, kNoBlock);
      Symbol& owner = is_inlined ? inlined(*at->getScope()->getSubprogram()) : own;
      table_of(owner).sites.push_back(site);
      if (!of_probes_ && (site.callee != Name::kNone || site.calls_indirectly))
        owner.calls.push_back({site.offset, at->getColumn(), site.callee});
    };

    llvm::DenseSet<std::pair<const llvm::DILocation*, const llvm::DISubprogram*>> seen_calls;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* at = instruction.getDebugLoc();
      if (const std::optional<Site> site = site_of(instruction))
        add(at, *site, instruction.getParent());
      for (; at != nullptr && at->getInlinedAt() != nullptr; at = at->getInlinedAt()) {
        const llvm::DISubprogram* callee = at->getScope()->getSubprogram();
        if (!seen_calls.insert({at->getInlinedAt(), callee}).second) break;
        if (of_probes_ && is_label(*callee)) continue;  // No probe stands for it.
        Site call = site_at(*at->getInlinedAt());
        call.callee = inlined(*callee).name;
        call.has_only_calls = !of_probes_;
        add(at->getInlinedAt(), call, instruction.getParent());
      }
    }
  }

  Module& into_;
  std::string source_;
  bool is_optimized_;
  bool is_flow_sensitive_;
  bool of_probes_ = false;
  BodyHasher types_;  // All parts and copies of the module share one context, and so their types.
  llvm::StringMap<Symbol*> by_debug_name_;
};

}  // namespace

void read_ir_symbols(llvm::MemoryBufferRef ir, const std::string& name, Module& into) {
  llvm::LLVMContext context;
  const Modules parts = parse_modules(ir, name, context);
  const std::unique_ptr<llvm::Module>& module = parts.front();
  const bool optimized = into.is_optimized = is_optimized(*module);
  IrReader reader(into, module->getSourceFileName(), optimized,
                  optimized && is_flow_sensitive(*module));
  // The first part is read last so that its definitions win: later parts hold stripped copies of
  // some of its functions.
  for (const std::unique_ptr<llvm::Module>& part : llvm::reverse(parts)) {
    if (parts.size() > 1) restore_locals(*part);
    reader.read_definitions(*part);
  }
  if (!optimized) {
    add_discriminators(*module);
    // rustc has no probes, and they would not describe inlined code.
    if (!is_rust(*module) && !numbers_probes_otherwise(*module)) {
      const std::unique_ptr<llvm::Module> probed = llvm::CloneModule(*module);
      add_probes(*probed);
      reader.read_locations(*probed, true);
    }
    simplify_early(*module);
  } else if (module->getNamedMetadata(llvm::PseudoProbeDescMetadataName) != nullptr) {
    reader.read_locations(*module, true);
  }
  reader.read_locations(*module, false);
}

}  // namespace profpipe::symbols
