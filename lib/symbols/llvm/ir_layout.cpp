#include "symbols/llvm/ir_layout.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "support/hash_index.h"
#include "support/sort_unique.h"
#include "symbols/llvm/ir_decisions.h"
#include "symbols/llvm/ir_module.h"
#include "symbols/llvm/ir_sketch.h"

namespace profpipe::symbols {
namespace {

using Layout = CounterLayout;
using Symbols = llvm::DenseMap<const llvm::DISubprogram*, Name>;

const llvm::InstrProfCntrInstBase* first_counter(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::InstrProfIncrementInst, llvm::InstrProfCoverInst>(instruction))
      return llvm::cast<llvm::InstrProfCntrInstBase>(&instruction);
  }
  return nullptr;
}

Layout outline_of(const llvm::Function& function, const llvm::InstrProfCntrInstBase& counter,
                  Module& names) {
  const llvm::StringRef pgo_name =
      llvm::cast<llvm::ConstantDataArray>(counter.getName()->getInitializer())->getAsString();
  const llvm::StringRef symbol = name_of(function);
  const bool has_file = pgo_name.size() > symbol.size() + 1 && pgo_name.ends_with(symbol);
  return {.name = {names.intern(has_file ? symbol : pgo_name),
                   has_file ? names.intern(pgo_name.drop_back(symbol.size() + 1)) : Name::kNone},
          .hash = counter.getHash()->getZExtValue(),
          .counters = static_cast<uint32_t>(counter.getNumCounters()->getZExtValue())};
}

class FunctionReader {
 public:
  FunctionReader(llvm::Function& function, Layout outline, const Symbols& symbols, Module& names)
      : function_(function), layout_(std::move(outline)), symbols_(symbols), names_(names) {}

  Layout read() && {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function_);
    for (const llvm::BasicBlock* block : order) indexes_.try_emplace(block, indexes_.size());
    layout_.frames.push_back(frame_for(function_.getSubprogram()));
    layout_.frames.front().function = layout_.name.symbol;

    llvm::DominatorTree dominators(function_);
    const llvm::LoopInfo loops(dominators);
    const llvm::BranchProbabilityInfo probabilities(function_, loops, nullptr, &dominators);
    for (const llvm::BasicBlock* block : order) {
      layout_.blocks.emplace_back();
      for (const llvm::Instruction& instruction : *block) read_instruction(instruction);
      read_terminator(*block->getTerminator(), probabilities);
    }
    read_loops();
    move_frames_out_of_own_loops();
    add_unreachable_value_sites();
    std::ranges::stable_sort(layout_.sites, {}, [](const Layout::Site& site) {
      return site.has_values() ? std::pair(site.value_kind() + 1, site.index)
                               : std::pair<size_t, uint32_t>();
    });
    return std::move(layout_);
  }

 private:
  uint32_t current_block() const { return layout_.blocks.size() - 1; }

  Layout::Frame frame_for(const llvm::DISubprogram* program) {
    if (program == nullptr) return {};
    const auto known = symbols_.find(program);
    const llvm::StringRef stated =
        program->getLinkageName().empty() ? program->getName() : program->getLinkageName();
    return {known != symbols_.end() ? known->second
                                    : names_.intern(stated.empty() ? "<unnamed>" : stated),
            program->getFilename().empty() ? Name::kNone : names_.intern(program->getFilename()),
            program->getLine()};
  }

  Layout::Place place_of(const llvm::DILocation* at) {
    if (at == nullptr) return {};
    uint32_t frame = 0;
    if (const llvm::DILocation* call = at->getInlinedAt()) {
      const llvm::DISubprogram* callee = at->getScope()->getSubprogram();
      frame = frames_.lookup({call, callee});
      if (frame == 0) {
        Layout::Frame added = frame_for(callee);
        added.call = place_of(call);
        added.block = current_block();
        frame = frames_[{call, callee}] = layout_.frames.size();
        layout_.frames.push_back(added);
      }
    }
    return {frame, at->getLine(), at->getColumn()};
  }

  PgoSymbol pgo_symbol_of(const llvm::Function& callee) {
    const std::string& source = callee.getParent()->getSourceFileName();
    return {names_.intern(name_of(callee)),
            callee.hasLocalLinkage() && !source.empty() ? names_.intern(source) : Name::kNone};
  }

  /// The place is that of the deciding value if it has one. A branch itself is placed at the start
  /// of its statement, which does not tell the parts of a condition apart.
  void add_site(Layout::SiteKind kind, uint32_t index, const llvm::Instruction& instruction,
                const llvm::Value& decider) {
    const auto* test = llvm::dyn_cast<llvm::Instruction>(&decider);
    const bool has_place = test != nullptr && kind <= Layout::SiteKind::kSelect &&
                           test->getParent() == instruction.getParent() && test->getDebugLoc() &&
                           test->getDebugLoc().getLine() != 0 && kind != Layout::SiteKind::kSwitch;
    layout_.sites.push_back({kind, current_block(), index,
                             place_of((has_place ? *test : instruction).getDebugLoc()),
                             hash_of_test(decider), sketch_of_operands(decider)});
  }

  static Layout::SiteKind kind_of(const llvm::InstrProfValueProfileInst& site) {
    return static_cast<Layout::SiteKind>(static_cast<uint64_t>(Layout::SiteKind::kCallTarget) +
                                         site.getValueKind()->getZExtValue());
  }

  void read_instrumentation(const llvm::InstrProfInstBase& intrinsic) {
    const auto before_cast = [](const llvm::Value* value) -> const llvm::Value& {
      const auto* cast = llvm::dyn_cast<llvm::CastInst>(value);
      return cast != nullptr ? *cast->getOperand(0) : *value;
    };
    if (const auto* site = llvm::dyn_cast<llvm::InstrProfValueProfileInst>(&intrinsic)) {
      add_site(kind_of(*site), site->getIndex()->getZExtValue(), *site,
               before_cast(site->getTargetValue()));
    } else if (const auto* step = llvm::dyn_cast<llvm::InstrProfIncrementInstStep>(&intrinsic)) {
      add_site(Layout::SiteKind::kSelect, step->getIndex()->getZExtValue(), *step,
               before_cast(step->getStep()));
    } else if (const auto* counter = llvm::dyn_cast<llvm::InstrProfIncrementInst>(&intrinsic)) {
      layout_.blocks.back().counter = counter->getIndex()->getZExtValue();
    }
  }

  void read_instruction(const llvm::Instruction& instruction) {
    if (const auto* intrinsic = llvm::dyn_cast<llvm::InstrProfInstBase>(&instruction))
      return read_instrumentation(*intrinsic);
    const Sketch sketch = sketch_of(instruction);
    if (sketch == 0) return;
    Layout::Block& block = layout_.blocks.back();
    block.code |= sketch;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      const auto* callee =
          llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (callee != nullptr && callee->hasName() && !callee->isIntrinsic())
        block.calls.push_back(pgo_symbol_of(*callee));
    }
    const llvm::DILocation* at = instruction.getDebugLoc();
    const Layout::Place place = place_of(at);
    // Code that a function includes from another file has lines of that file.
    if (place.line != 0 && at->getFile() == at->getScope()->getSubprogram()->getFile() &&
        lines_.insert({current_block(), place.frame, place.line}).second)
      block.lines.push_back({place.frame, place.line});
  }

  /// A value that comes around a loop was decided in another trip, which is not followed.
  void read_decisions(const llvm::Instruction& last) {
    std::vector<Layout::Decision> decisions;
    for (const auto& [from, to, successor] : find_decisions(last)) {
      if (!indexes_.contains(from)) continue;
      if (indexes_.lookup(from) >= indexes_.lookup(to) || indexes_.lookup(to) > current_block())
        return;
      decisions.push_back({indexes_.lookup(from), indexes_.lookup(to), successor});
    }
    sort_unique(decisions);
    layout_.blocks.back().decisions = std::move(decisions);
  }

  void read_terminator(const llvm::Instruction& last,
                       const llvm::BranchProbabilityInfo& probabilities) {
    std::vector<Layout::Edge>& edges = layout_.blocks.back().edges;
    for (unsigned i = 0; i < last.getNumSuccessors(); ++i) {
      const uint64_t probability =
          probabilities.getEdgeProbability(last.getParent(), i).scale(Layout::kCertain);
      edges.push_back({indexes_.lookup(last.getSuccessor(i)), static_cast<uint32_t>(probability)});
    }
    if (edges.size() < 2) return;
    read_decisions(last);
    if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&last)) {
      add_site(Layout::SiteKind::kBranch, 0, last, *branch->getCondition());
    } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&last)) {
      edges.front().label = 1;  // The default.
      for (const auto& one : choice->cases()) {
        edges[one.getSuccessorIndex()].label =
            2 + mix(one.getCaseValue()->getValue().getLimitedValue(), 0) % 1'000'000;
      }
      add_site(Layout::SiteKind::kSwitch, 0, last, *choice->getCondition());
    } else if (llvm::isa<llvm::IndirectBrInst>(last)) {
      add_site(Layout::SiteKind::kSwitch, 0, last, *last.getOperand(0));
    }
  }

  /// An irreducible loop has several entries, and its first block stands as the header.
  void read_loops() {
    llvm::CycleInfo cycles;
    cycles.compute(function_);
    std::vector<std::pair<const llvm::Cycle*, uint32_t>> pending;
    for (const llvm::Cycle* cycle : cycles.toplevel_cycles()) pending.emplace_back(cycle, kNoIndex);
    while (!pending.empty()) {
      const auto [cycle, outer] = pending.back();
      pending.pop_back();
      uint32_t header = kNoIndex;
      for (const llvm::BasicBlock* block : cycle->blocks())
        header = std::min(header, indexes_.lookup(block));
      if (header != outer) {
        for (const llvm::BasicBlock* block : cycle->blocks())
          layout_.blocks[indexes_.lookup(block)].loop = header;
        layout_.blocks[header].outer_loop = outer;
      }
      for (const llvm::Cycle* inner : cycle->children()) pending.emplace_back(inner, header);
    }
  }

  /// The innermost frame that contains both. A frame comes after the one that it is inlined into.
  uint32_t common_frame(uint32_t a, uint32_t b) const {
    while (a != b) {
      uint32_t& inner = a > b ? a : b;
      inner = layout_.frames[inner].call.frame;
    }
    return a;
  }

  /// The first code of an inlined function may be in its own loop, whose count is not that of the
  /// calls. The block before the loop then stands for its entry.
  void move_frames_out_of_own_loops() {
    std::vector<uint32_t> owners(layout_.blocks.size(), kNoIndex);  // The frame of each loop.
    std::vector<uint32_t> predecessors(layout_.blocks.size());
    for (uint32_t i = 0; i < layout_.blocks.size(); ++i) {
      const Layout::Block& block = layout_.blocks[i];
      for (const Layout::Edge& edge : block.edges) {
        if (edge.target > i) predecessors[edge.target] = i;
      }
      if (block.loop == kNoIndex) continue;
      uint32_t& owner = owners[block.loop];
      for (const Layout::Place& place : block.lines)
        owner = owner == kNoIndex ? place.frame : common_frame(owner, place.frame);
    }
    for (uint32_t i = 1; i < layout_.frames.size(); ++i) {
      uint32_t& block = layout_.frames[i].block;
      for (uint32_t loop = layout_.blocks[block].loop;
           loop != kNoIndex && owners[loop] != kNoIndex && common_frame(owners[loop], i) == i;
           loop = layout_.blocks[block].loop)
        block = predecessors[loop];
    }
  }

  /// A profile must have every value site, even one in a block that cannot run.
  void add_unreachable_value_sites() {
    for (const llvm::Instruction& instruction : llvm::instructions(function_)) {
      const auto* site = llvm::dyn_cast<llvm::InstrProfValueProfileInst>(&instruction);
      if (site != nullptr && !indexes_.contains(site->getParent()))
        layout_.sites.push_back(
            {kind_of(*site), 0, static_cast<uint32_t>(site->getIndex()->getZExtValue())});
    }
  }

  llvm::Function& function_;
  Layout layout_;
  const Symbols& symbols_;
  Module& names_;
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> indexes_;
  llvm::DenseMap<std::pair<const llvm::DILocation*, const llvm::DISubprogram*>, uint32_t> frames_;
  llvm::DenseSet<std::tuple<uint32_t, uint32_t, uint32_t>> lines_;
};

}  // namespace

LayoutReader::LayoutReader(llvm::Module& module, Module& into) : module_(module), into_(into) {
  for (const llvm::Function& function : module.getFunctionDefs()) {
    if (function.getSubprogram() != nullptr && function.hasName())
      symbols_[function.getSubprogram()] = into.intern(name_of(function));
  }
}

bool LayoutReader::read_front_end_hashes() {
  bool has_any = false;
  for (const llvm::Function& function : module_.getFunctionDefs()) {
    const llvm::InstrProfCntrInstBase* counter = first_counter(function);
    if (counter == nullptr) continue;
    Layout layout = outline_of(function, *counter, into_);
    layout.is_front_end = has_any = true;
    into_.add_layout(std::move(layout));
  }
  return has_any;
}

void LayoutReader::read_instrumented() {
  for (llvm::Function& function : module_.getFunctionDefs()) {
    const llvm::InstrProfCntrInstBase* counter = first_counter(function);
    if (counter == nullptr || !function.hasName()) continue;
    into_.add_layout(
        FunctionReader(function, outline_of(function, *counter, into_), symbols_, into_).read());
  }
}

}  // namespace profpipe::symbols
