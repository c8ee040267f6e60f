#include "symbols/llvm/file_symbols.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/IRObjectFile.h>
#include <llvm/Object/ObjectFile.h>

#include "io/format.h"
#include "support/llvm/guard.h"
#include "support/text.h"
#include "symbols/llvm/elf_symbols.h"
#include "symbols/llvm/ir_symbols.h"

namespace profpipe::symbols {
namespace {

namespace object = llvm::object;

std::string ir_text(io::Input& input) {
  std::string_view text = input.read_all();
  consume(text, kByteOrderMark);
  return std::string(text);
}

void read_ir(llvm::MemoryBufferRef ir, const std::string& name, const ModuleSink& sink,
             Module& module) {
  read_ir_symbols(ir, name, module);
  if (!sink.add_layouts) return;
  if (module.is_optimized) {
    throw Error(name, ": --instr needs the front end's bitcode, but this is optimized; compile ",
                "with -c -emit-llvm -Xclang -disable-llvm-passes");
  }
  sink.add_layouts(ir, name, module);
  if (module.is_from_other_llvm) {
    sink.warn(concat(name, " is not from LLVM ", LLVM_VERSION_MAJOR,
                     ", so its own compiler may compute other hashes"));
  }
  // Layouts take the symbols of inlined functions from the IR itself.
  module.lacks_profiling_information = false;
}

void read_module(llvm::MemoryBufferRef bytes, const std::string& name, const ModuleSink& sink) {
  Module module(name);
  bool is_stripped = false;
  std::string_view advice =
      "has no debug information; compile with -g -fdebug-info-for-profiling, or "
      "-gline-tables-only in place of -g";
  if (!bytes.getBuffer().starts_with("\177ELF")) {
    read_ir(bytes, name, sink, module);
  } else {
    const std::unique_ptr<object::ObjectFile> file =
        value_of(object::ObjectFile::createELFObjectFile(bytes), name);
    const auto embedded =
        llvm::expectedToOptional(object::IRObjectFile::findBitcodeInObject(*file));
    if (embedded && file->isRelocatableObject()) {
      read_ir(*embedded, name, sink, module);
    } else if (sink.add_layouts) {
      return sink.warn(name + ": passed over, since --instr needs bitcode and not machine code");
    } else {
      read_elf_symbols(*file, name, module, sink.warn);
      is_stripped = module.empty() && !file->isRelocatableObject();
      if (module.has_information_elsewhere)
        advice =
            "keeps its debug information elsewhere; give the debug file, or restore the .dwo "
            "files";
    }
  }
  if (module.lacks_profiling_information) {
    sink.warn(name +
              ": its debug information lacks the full names and first lines of functions; "
              "compile with -fdebug-info-for-profiling");
  } else if (is_stripped) {
    sink.warn(concat(name, ": no functions are known, since it is stripped and ", advice));
  } else if (!module.empty() && !module.has_locations()) {
    sink.warn(concat(name, ": match will know only names, since it ", advice));
  }
  sink.take(module);
}

void read_archive(llvm::MemoryBufferRef bytes, const std::string& name, const ModuleSink& sink) {
  const std::unique_ptr<object::Archive> archive = value_of(object::Archive::create(bytes), name);
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child& member : archive->children(error)) {
    const std::string member_name =
        concat(name, "(", printable(value_of(member.getName(), name)), ")");
    const llvm::MemoryBufferRef contents = value_of(member.getMemoryBufferRef(), member_name);
    const llvm::file_magic magic = llvm::identify_magic(contents.getBuffer());
    if (magic == llvm::file_magic::bitcode || magic == llvm::file_magic::elf_relocatable) {
      // The copy is aligned, which an archive member need not be.
      read_module(llvm::MemoryBuffer::getMemBufferCopy(contents.getBuffer())->getMemBufferRef(),
                  member_name, sink);
    }
  }
  if (error) throw Error(name, ": ", printable(llvm::toString(std::move(error))));
}

}  // namespace

void read_file_symbols(io::Input& input, const std::string& path, bool was_found,
                       const ModuleSink& sink) {
  const io::Format format = io::detect_format(input);
  const bool is_binary = format == io::Format::kBitcode || format == io::Format::kElf ||
                         format == io::Format::kArchive;
  if (was_found && !is_binary && !path.ends_with(".ll")) return;
  if (!is_binary && format != io::Format::kIrText && format != io::Format::kUnknown) {
    io::refuse_format(input, format,
                      "LLVM IR, bitcode, an ELF file, an archive or a compilation database");
  }
  const std::string text = is_binary ? "" : ir_text(input);
  // A thin archive finds its members by its own path.
  const llvm::MemoryBufferRef bytes(is_binary ? input.read_all() : text, path);
  guarded(input.name(), [&] {
    if (format == io::Format::kArchive) return read_archive(bytes, input.name(), sink);
    read_module(bytes, input.name(), sink);
  });
}

void read_bitcode_symbols(const std::string& bitcode, const std::string& name,
                          const ModuleSink& sink) {
  guarded(name, [&] { read_module(llvm::MemoryBufferRef(bitcode, name), name, sink); });
}

}  // namespace profpipe::symbols
