#include "audit/llvm/pin_weak.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

#include <set>

#include "audit/records.h"
#include "io/format.h"
#include "io/output.h"
#include "support/llvm/guard.h"
#include "support/text.h"
#include "symbols/llvm/ir_module.h"

namespace profpipe::audit {
namespace {

using Names = std::set<std::string, std::less<>>;

Names read_wanted(const std::vector<std::string>& paths) {
  Names wanted;
  bool has_others = false;
  bool has_findings = false;
  const auto read = [&](const stream::Record& record) {
    Finding finding;
    const bool is_finding = read_record(record, finding);
    (is_finding ? has_findings : has_others) = true;
    if (is_finding && finding.variants.size() > 1) wanted.insert(finding.function);
  };
  constexpr std::string_view kExpected =
      ": expected the records of weak-audit --format jsonl, found ";
  for (const std::string& path : paths) {
    io::Input input(path);
    const io::Format format = io::detect_format(input);
    if (format == io::Format::kSampleText || format == io::Format::kUnknown)
      throw Error(input.name(), kExpected, "other text");
    stream::Reader(input).for_each(read);
  }
  if (has_others && !has_findings) throw Error(paths.front(), kExpected, "none");
  return wanted;
}

bool is_instrumented(const llvm::Module& module) {
  return llvm::any_of(module.global_values(), [](const llvm::GlobalValue& value) {
    const llvm::StringRef name = value.getName();
    return !value.use_empty() &&
           (name.starts_with("llvm.instrprof.") || name.starts_with("__llvm_ctx_profile_") ||
            name.starts_with("__profc_"));
  });
}

void pin(llvm::Module& module, const Names* wanted, const std::string& name, const Warn& warn) {
  const auto is_pinned = [&](const llvm::Function* function) {
    return function != nullptr && !function->isDeclaration() && function->isWeakForLinker() &&
           (wanted == nullptr || wanted->contains(std::string_view(symbols::name_of(*function))));
  };
  FewWarnings forced(warn);
  for (llvm::Function& function : module) {
    if (is_pinned(&function)) {
      function.removeFnAttr(llvm::Attribute::AlwaysInline);
      function.addFnAttr(llvm::Attribute::NoInline);
    }
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || !is_pinned(call->getCalledFunction()) ||
          !call->getAttributes().hasFnAttr(llvm::Attribute::AlwaysInline)) {
        continue;
      }
      forced(concat(name, ": a call of ", excerpt(symbols::name_of(*call->getCalledFunction())),
                    " in ", excerpt(symbols::name_of(function)),
                    " is marked alwaysinline, and will be inlined"));
    }
  }
  forced.finish("calls marked alwaysinline");
}

}  // namespace

void pin_weak(const PinOptions& options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.output);
  const Names wanted = read_wanted(options.only);
  io::Input input(options.input);
  const std::string& name = input.name();
  const io::Format format = io::detect_format(input);
  const bool is_bitcode = format == io::Format::kBitcode;
  if (format == io::Format::kEmpty)
    throw Error(name, ": expected LLVM IR or bitcode, found nothing");
  if (!is_bitcode && format != io::Format::kIrText && format != io::Format::kUnknown)
    io::refuse_format(input, format, "LLVM IR or bitcode");
  llvm::StringRef output_name = options.output;
  output_name.consume_back(".zst");
  const bool writes_text = options.writes_text.value_or(
      output_name.ends_with(".ll") || (!is_bitcode && !output_name.ends_with(".bc")));
  if (!writes_text && output->is_terminal())
    throw UsageError("bitcode is not for a terminal; use -o FILE or --format ir");

  std::string_view all = input.read_all();
  consume(all, kByteOrderMark);
  const std::string bytes(all);
  const llvm::MemoryBufferRef ir(bytes, name);
  std::string result;
  guarded(name, [&] {
    llvm::LLVMContext context;
    const symbols::Modules modules = symbols::parse_modules(ir, name, context);
    if (modules.size() > 1)
      throw Error(name, ": expected one module, found a split LTO unit; pin before it is split");
    const std::unique_ptr<llvm::Module>& module = modules.front();
    if (!is_instrumented(*module)) {
      warn(name +
           ": not instrumented; pinning before the instrumentation changes the counters, "
           "so the build that uses the profile would not match");
    }
    if (is_bitcode && value_of(llvm::getBitcodeLTOInfo(ir), name).HasSummary)
      warn(name + ": its LTO summary is left out; opt -thinlto-bc writes a new one");
    pin(*module, options.only.empty() ? nullptr : &wanted, name, warn);
    llvm::raw_string_ostream out(result);
    if (writes_text) {
      module->print(out, nullptr);
    } else {
      llvm::WriteBitcodeToFile(*module, out, /*ShouldPreserveUseListOrder=*/true);
    }
  });
  output->write(result);
  output->commit();
}

}  // namespace profpipe::audit
