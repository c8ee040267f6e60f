#include "symbols/llvm/ir_body.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "names/guid.h"
#include "names/suffix.h"
#include "support/hash_index.h"
#include "symbols/llvm/ir_module.h"

namespace profpipe::symbols {
namespace {

using llvm::dyn_cast;
using names::guid_of;

/// These hashes are stored, so they must not change between runs or releases.
class Digest {
 public:
  Digest& operator<<(uint64_t value) {
    state_ = mix(state_, value) + state_;
    return *this;
  }
  Digest& operator<<(const llvm::APInt& value) {
    for (unsigned i = 0; i < value.getNumWords(); ++i) *this << value.getRawData()[i];
    return *this;
  }
  uint64_t value() const { return state_; }

 private:
  uint64_t state_ = 0;
};

/// Hashes the properties of an instruction other than its opcode, type, flags and operands.
void add_properties(const llvm::Instruction& instruction, Digest& digest) {
  const auto add_all = [&](const auto& numbers) {
    for (const auto number : numbers) digest << static_cast<uint64_t>(number);
  };
  const auto add_ordering = [&](const auto& access, llvm::AtomicOrdering ordering) {
    digest << access.isVolatile() << static_cast<uint64_t>(ordering);
  };
  if (const auto* compare = dyn_cast<llvm::CmpInst>(&instruction)) {
    digest << compare->getPredicate();
  } else if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    add_ordering(*load, load->getOrdering());
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    add_ordering(*store, store->getOrdering());
  } else if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    add_ordering(*update, update->getOrdering());
    digest << update->getOperation();
  } else if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    add_ordering(*exchange, exchange->getSuccessOrdering());
    digest << exchange->isWeak() << static_cast<uint64_t>(exchange->getFailureOrdering());
  } else if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    digest << static_cast<uint64_t>(fence->getOrdering());
    if (fence->getSyncScopeID() == llvm::SyncScope::SingleThread) digest << 1;
  } else if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    add_all(extract->indices());
  } else if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    add_all(insert->indices());
  } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    add_all(shuffle->getShuffleMask());
  } else if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    digest << call->getCallingConv();
  }
}

bool is_code(const llvm::Instruction& instruction) {
  return !instruction.isDebugOrPseudoInst() && !instruction.isLifetimeStartOrEnd() &&
         !llvm::isa<llvm::InstrProfInstBase, llvm::AllocaInst>(instruction);
}

/// A chain of basic blocks that would be a single block if its invokes were calls.
struct BlockChain {
  std::vector<const llvm::Instruction*> code;
  llvm::SmallVector<const llvm::BasicBlock*> successors;
};

/// Splits a function into chains, in depth-first order. Whether the front end emits a call or an
/// invoke depends on whether it has compiled the callee yet, so an invoke is treated as a call if
/// it cannot unwind or if unwinding is not followed.
std::vector<BlockChain> chains_of(const llvm::Function& function, bool follows_unwinding) {
  std::vector<BlockChain> chains;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen;
  for (llvm::SmallVector<const llvm::BasicBlock*> waiting = {&function.getEntryBlock()};
       !waiting.empty();) {
    const llvm::BasicBlock* block = waiting.pop_back_val();
    if (!seen.insert(block).second) continue;
    BlockChain& chain = chains.emplace_back();
    while (block != nullptr) {
      llvm::append_range(chain.code,
                         llvm::make_pointer_range(llvm::make_filter_range(*block, is_code)));
      const auto* invoke = dyn_cast<llvm::InvokeInst>(block->getTerminator());
      if (invoke == nullptr || (follows_unwinding && !invoke->doesNotThrow())) {
        llvm::append_range(chain.successors, llvm::successors(std::exchange(block, nullptr)));
      } else if (block = invoke->getNormalDest(); block->getSinglePredecessor() == nullptr) {
        chain.successors.push_back(std::exchange(block, nullptr));
      }
    }
    llvm::append_range(waiting, chain.successors);
  }
  return chains;
}

/// Ignores the numeric suffix that a module appends to make a local name unique.
uint64_t hash_name(const llvm::GlobalValue& global) {
  if (!global.hasLocalLinkage()) return guid_of(name_of(global));
  llvm::StringRef name = name_of(global);
  // A static variable is called FUNCTION.VARIABLE, so the rule for functions would take its last
  // word for a suffix.
  name = llvm::isa<llvm::Function>(global) ? llvm::StringRef(names::without_suffixes(name))
                                           : name.split(".llvm.").first.split(".__uniq.").first;
  return guid_of(name.contains('.') ? name.rtrim("0123456789").rtrim('.') : name);
}

/// The number of counters, if this is the instrumentation's intrinsic or what it is lowered to.
std::optional<uint64_t> stated_counters(const llvm::CallBase& call) {
  if (const auto* increment = dyn_cast<llvm::InstrProfIncrementInst>(&call))
    return increment->getNumCounters()->getZExtValue();
  const llvm::StringRef callee = call.getCalledOperand()->getName();
  if (call.arg_size() < 3 || !callee.starts_with("__llvm_ctx_profile_")) return std::nullopt;
  const auto* count = dyn_cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - 2));
  return count == nullptr ? std::nullopt : std::optional(count->getLimitedValue());
}

bool can_be_inlined(const llvm::Function& function) {
  const auto is_forced = [&](const llvm::User* user) {
    const auto* call = dyn_cast<llvm::CallBase>(user);
    return call != nullptr && call->getCalledFunction() == &function &&
           call->hasFnAttr(llvm::Attribute::AlwaysInline);
  };
  return function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
         (!function.hasFnAttribute(llvm::Attribute::NoInline) && !function.isInterposable()) ||
         llvm::any_of(function.users(), is_forced);
}

}  // namespace

uint64_t BodyHasher::hash(llvm::Type* type) {
  if (const auto known = known_.find(type); known != known_.end()) return known->second;
  Digest digest;
  digest << type->getTypeID() << type->getPrimitiveSizeInBits().getKnownMinValue();
  if (const auto* array = dyn_cast<llvm::ArrayType>(type)) digest << array->getNumElements();
  if (const auto* record = dyn_cast<llvm::StructType>(type)) digest << record->isPacked();
  if (const auto* function = dyn_cast<llvm::FunctionType>(type)) digest << function->isVarArg();
  for (llvm::Type* part : type->subtypes()) digest << hash(part);
  return known_[type] = digest.value();
}

uint64_t BodyHasher::hash(const llvm::GlobalValue& global) {
  if (const auto* helper = dyn_cast<llvm::Function>(&global);
      helper != nullptr && helper->hasLocalLinkage() && helpers_ != nullptr)
    return mix(hash_name(global), helpers_->hash_paths(*helper, false).code);
  const auto* variable = dyn_cast<llvm::GlobalVariable>(&global);
  const bool is_in_function = global.getName().starts_with("_ZZ");
  if (variable == nullptr || !variable->hasInitializer() ||
      !(is_in_function || (variable->hasLocalLinkage() && variable->isConstant()))) {
    return hash_name(global);
  }
  if (llvm::is_contained(in_progress_, &global)) return 0;
  in_progress_.push_back(&global);
  const uint64_t contents = hash(*variable->getInitializer());
  in_progress_.pop_back();
  return contents;
}

uint64_t BodyHasher::hash(const llvm::Constant& constant) {
  if (const auto known = known_.find(&constant); known != known_.end()) return known->second;
  Digest digest;
  if (const auto* global = dyn_cast<llvm::GlobalValue>(&constant)) {
    digest << hash(*global);
  } else {
    digest << constant.getValueID() << hash(constant.getType());
    if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant)) digest << integer->getValue();
    if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant))
      digest << real->getValue().bitcastToAPInt();
    if (const auto* data = dyn_cast<llvm::ConstantDataSequential>(&constant))
      digest << guid_of(data->getRawDataValues());
    if (const auto* expression = dyn_cast<llvm::ConstantExpr>(&constant))
      digest << expression->getOpcode();
    if (const auto* address = dyn_cast<llvm::GEPOperator>(&constant))
      digest << hash(address->getSourceElementType());
    for (const llvm::Value* operand : constant.operands()) digest << hash_operand(*operand);
  }
  return known_[&constant] = digest.value();
}

uint64_t BodyHasher::hash_operand(const llvm::Value& value) {
  if (const auto* constant = dyn_cast<llvm::Constant>(&value)) return hash(*constant);
  if (const auto* assembly = dyn_cast<llvm::InlineAsm>(&value))
    return mix(guid_of(assembly->getAsmString()), guid_of(assembly->getConstraintString()));
  if (const auto* wrapped = dyn_cast<llvm::MetadataAsValue>(&value)) {
    const auto* text = dyn_cast<llvm::MDString>(wrapped->getMetadata());
    return text == nullptr ? 0 : guid_of(text->getString());
  }
  // Allocas are numbered in the order of their first use.
  if (const auto* slot = dyn_cast<llvm::AllocaInst>(&value)) {
    const auto [entry, is_new] = numbers_.try_emplace(slot, last_number_ + 1);
    last_number_ += is_new ? 1 : 0;
    return mix(entry->second, hash(slot->getAllocatedType()));
  }
  return numbers_.lookup(&value);
}

uint64_t BodyHasher::hash_instruction(const llvm::Instruction& instruction) {
  Digest digest;
  const bool invokes = llvm::isa<llvm::InvokeInst>(instruction);
  digest << (invokes ? unsigned{llvm::Instruction::Call} : instruction.getOpcode())
         << hash(instruction.getType()) << instruction.getRawSubclassOptionalData();
  add_properties(instruction, digest);
  if (const auto* address = dyn_cast<llvm::GEPOperator>(&instruction))
    digest << hash(address->getSourceElementType());
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    uint64_t in_any_order = 0;
    for (const llvm::Use& use : phi->incoming_values()) {
      if (const uint64_t from = numbers_.lookup(phi->getIncomingBlock(use)))
        in_any_order += mix(hash_operand(*use), from);
    }
    return (digest << in_any_order).value();
  }
  if (const auto* choice = dyn_cast<llvm::SwitchInst>(&instruction)) {
    for (const auto& one : choice->cases()) digest << hash(*one.getCaseValue());
  }
  for (const llvm::Value* operand : instruction.operands()) {
    if (!llvm::isa<llvm::BasicBlock>(operand)) digest << hash_operand(*operand);
  }
  return digest.value();
}

Body BodyHasher::hash_paths(const llvm::Function& function, bool follows_unwinding) {
  const std::vector<BlockChain> chains = chains_of(function, follows_unwinding);
  numbers_.clear();
  for (size_t i = 0; i < chains.size(); ++i) {
    for (const llvm::Instruction* instruction : chains[i].code)
      numbers_[instruction->getParent()] = i + 1;
  }
  last_number_ = chains.size();
  for (const llvm::Argument& argument : function.args()) numbers_[&argument] = ++last_number_;
  for (const BlockChain& chain : chains) {
    for (const llvm::Instruction* instruction : chain.code) numbers_[instruction] = ++last_number_;
  }

  Body body;
  Digest flow;
  Digest calls;
  Digest code;
  code << hash(function.getFunctionType())
       << guid_of(function.getFnAttribute("target-features").getValueAsString());
  for (const BlockChain& chain : chains) {
    flow << chain.successors.size();
    for (const llvm::BasicBlock* next : chain.successors) flow << numbers_.lookup(next);
    for (const llvm::Instruction* instruction : chain.code) {
      code << hash_instruction(*instruction);
      const auto* call = dyn_cast<llvm::CallBase>(instruction);
      if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call) || call->isInlineAsm()) continue;
      ++body.call_sites;
      const auto* callee = dyn_cast<llvm::GlobalValue>(call->getCalledOperand());
      calls << (callee == nullptr ? 0 : hash_name(*callee));
    }
  }
  body.blocks = static_cast<uint32_t>(chains.size());
  body.flow = flow.value();
  body.calls = calls.value();
  body.code = (code << body.flow).value();
  return body;
}

Body BodyHasher::hash(const llvm::Function& function) {
  if (helpers_ == nullptr) helpers_ = std::make_unique<BodyHasher>();
  Body body = hash_paths(function, false);
  body.unwinding = function.hasPersonalityFn() ? hash_paths(function, true).code : body.code;
  body.can_be_inlined = can_be_inlined(function);
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* call = dyn_cast<llvm::CallBase>(&instruction))
      body.counters = stated_counters(*call).value_or(body.counters);
  }
  return body;
}

}  // namespace profpipe::symbols
