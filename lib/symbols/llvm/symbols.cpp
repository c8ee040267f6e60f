#include "symbols/llvm/symbols.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/IRObjectFile.h>
#include <llvm/Object/ObjectFile.h>

#include "cli/progress.h"
#include "io/files.h"
#include "io/format.h"
#include "support/llvm/guard.h"
#include "support/text.h"
#include "symbols/llvm/elf_symbols.h"
#include "symbols/llvm/ir_symbols.h"

namespace profpipe::symbols {
namespace {

namespace object = llvm::object;

class SymbolWriter {
 public:
  SymbolWriter(stream::Writer& writer, const Warn& warn) : writer_(writer), warnings_(warn) {}

  void write_file(const std::string& path, bool was_found) {
    io::Input input(path);
    const io::Format format = io::detect_format(input);
    const bool is_binary = format == io::Format::kBitcode || format == io::Format::kElf ||
                           format == io::Format::kArchive;
    if (was_found && !is_binary && !path.ends_with(".ll")) return;
    if (!is_binary && format != io::Format::kIrText && format != io::Format::kUnknown) {
      io::refuse_format(input, format, "LLVM IR, bitcode, an ELF file or an archive");
    }
    const std::string text = is_binary ? "" : ir_text(input);
    // A thin archive finds its members by its own path.
    const llvm::MemoryBufferRef bytes(is_binary ? input.read_all() : text, path);
    guarded(input.name(), [&] {
      if (format == io::Format::kArchive) return write_archive(bytes, input.name());
      write_module(bytes, input.name());
    });
  }

  void finish() {
    if (!has_found_code_) warnings_("found no IR, bitcode or ELF file");
    warnings_.finish("warnings");
  }

 private:
  static std::string ir_text(io::Input& input) {
    std::string_view text = input.read_all();
    consume(text, kByteOrderMark);
    return std::string(text);
  }

  void write_archive(llvm::MemoryBufferRef bytes, const std::string& name) {
    const std::unique_ptr<object::Archive> archive = value_of(object::Archive::create(bytes), name);
    llvm::Error error = llvm::Error::success();
    for (const object::Archive::Child& member : archive->children(error)) {
      const std::string member_name =
          concat(name, "(", printable(value_of(member.getName(), name)), ")");
      const llvm::MemoryBufferRef contents = value_of(member.getMemoryBufferRef(), member_name);
      const llvm::file_magic magic = llvm::identify_magic(contents.getBuffer());
      if (magic == llvm::file_magic::bitcode || magic == llvm::file_magic::elf_relocatable) {
        // The copy is aligned, which an archive member need not be.
        write_module(llvm::MemoryBuffer::getMemBufferCopy(contents.getBuffer())->getMemBufferRef(),
                     member_name);
      }
    }
    if (error) throw Error(name, ": ", printable(llvm::toString(std::move(error))));
  }

  void write_module(llvm::MemoryBufferRef bytes, const std::string& name) {
    Module module(name);
    bool is_stripped = false;
    std::string_view advice =
        "has no debug information; compile with -g -fdebug-info-for-profiling, or "
        "-gline-tables-only in place of -g";
    if (!bytes.getBuffer().starts_with("\177ELF")) {
      read_ir_symbols(bytes, name, module);
    } else {
      const std::unique_ptr<object::ObjectFile> file =
          value_of(object::ObjectFile::createELFObjectFile(bytes), name);
      const auto embedded =
          llvm::expectedToOptional(object::IRObjectFile::findBitcodeInObject(*file));
      if (embedded && file->isRelocatableObject()) {
        read_ir_symbols(*embedded, name, module);
      } else {
        read_elf_symbols(*file, name, module, std::ref(warnings_));
        is_stripped = module.empty() && !file->isRelocatableObject();
        if (module.has_information_elsewhere)
          advice =
              "keeps its debug information elsewhere; give the debug file, or restore the .dwo "
              "files";
        if (file->isRelocatableObject())
          advice = "is not linked; give the linked file, or compile with -flto or -emit-llvm";
      }
    }
    if (module.lacks_profiling_information) {
      warnings_(name +
                ": its debug information lacks the full names and first lines of functions; "
                "compile with -fdebug-info-for-profiling");
    } else if (is_stripped) {
      warnings_(concat(name, ": no functions are known, since it is stripped and ", advice));
    } else if (!module.empty() && !module.has_locations()) {
      warnings_(concat(name, ": match will know only names, since it ", advice));
    }
    module.write(writer_);
    has_found_code_ = true;
  }

  stream::Writer& writer_;
  FewWarnings warnings_;
  bool has_found_code_ = false;
};

}  // namespace

void write_symbols(const std::vector<std::string>& paths, stream::Writer& writer,
                   const Warn& warn) {
  // A build directory holds much that is not code, so what the listing passes over is not reported.
  std::vector<std::pair<std::string, bool>> files;
  for (const std::string& path : paths) {
    const io::Listing listing = io::list_files(path);
    for (const std::string& file : listing.files) files.emplace_back(file, listing.is_directory);
  }
  SymbolWriter symbols(writer, warn);
  cli::Progress progress("symbols", files.size(), "file");
  for (const auto& [file, is_from_directory] : files) {
    symbols.write_file(file, is_from_directory);
    progress.step();
  }
  symbols.finish();
}

}  // namespace profpipe::symbols
