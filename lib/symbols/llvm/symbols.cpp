#include "symbols/llvm/symbols.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "cli/progress.h"
#include "io/files.h"
#include "support/parallel.h"
#include "symbols/llvm/file_symbols.h"
#include "symbols/ordered_results.h"
#include "symbols/replay/database.h"

namespace profpipe::symbols {
namespace {

namespace fs = std::filesystem;

struct File {
  std::string path;
  bool was_found = false;  // It is in a directory, and the user did not name it.
  std::unique_ptr<io::Input> input = nullptr;  // Set for a pipe, which cannot be opened again.
};

class SymbolWriter {
 public:
  SymbolWriter(const Options& options, const Warn& warn)
      : options_(options), warn_(warn), warnings_(warn) {}

  void add_standard_input() {
    auto input = std::make_unique<io::Input>("-");
    if (is_database(*input)) {
      throw Error(input->name(), ": found a compilation database, whose commands are run only if ",
                  "it is named; give its path, or -");
    }
    jobs_.emplace_back(File{"-", false, std::move(input)});
  }

  void add(const std::string& path) {
    // A build directory holds much that is not code, so what the listing passes over is not
    // reported.
    const io::Listing listing = io::list_files(path);
    if (!listing.is_directory) return add_named_file(path);
    for (const std::string& file : listing.files) {
      if (file.ends_with("/compile_commands.json")) ignored_database_ = file;
      jobs_.emplace_back(File{file, true});
    }
  }

  void write(stream::Writer& writer) {
    OrderedResults results(jobs_.size(), writer);
    cli::Progress progress("symbols", jobs_.size(), "file");
    for_each_index(jobs_.size(), options_.threads, [&](size_t index, unsigned /*worker*/) {
      results.run(index, [&] { run_job(index, results); });
      progress.step();
    });
    if (!has_found_code_ && failures_ == 0 && options_.read_layouts != nullptr) {
      throw Error("--instr found no IR or bitcode",
                  ignored_database_.empty() ? "" : "; to run the build's commands, name ",
                  printable(ignored_database_));
    }
    if (!has_found_code_ && failures_ == 0) {
      warnings_(concat("found no IR, bitcode or ELF file",
                       ignored_database_.empty() ? "" : "; to run the build's commands, name ",
                       printable(ignored_database_)));
    }
    warnings_.finish("warnings");
    if (failures_ > 0) {
      throw Error(std::to_string(failures_), " of ", counted(commands_, "command"),
                  " failed, so the symbols are incomplete");
    }
  }

 private:
  void add_named_file(const std::string& path) {
    auto input = std::make_unique<io::Input>(path);
    const bool is_pipe = path == "-" || !fs::is_regular_file(path);
    if (is_database(*input)) {
      return add_database(*input, is_pipe ? fs::current_path() : fs::canonical(path).parent_path());
    }
    // Whoever writes to this pipe may have to finish before the next one can be opened.
    if (is_pipe) input->read_all();
    jobs_.emplace_back(File{path, false, is_pipe ? std::move(input) : nullptr});
  }

  void add_database(io::Input& input, const fs::path& base) {
    const std::vector<CompileCommand> commands = read_database(input, base);
    if (commands.empty()) throw Error(input.name(), ": expected compile commands, found none");
    if (!replay_) replay_.emplace(options_.replay);
    for (Compilation& compilation : replay_->plan(commands, input.name(), warn_)) {
      jobs_.emplace_back(std::move(compilation));
      ++commands_;
    }
  }

  void run_job(size_t index, OrderedResults& results) {
    const auto take = [&](Module& module) {
      results.write(index, [&](stream::Writer& writer) { module.write(writer); });
      results.defer(index, [this] { has_found_code_ = true; });
    };
    const auto warn = [&](const std::string& message) {
      results.defer(index, [this, message] { warnings_(message); });
    };
    const auto sink = [&](char level) {
      ModuleSink sink{take, warn};
      if (options_.read_layouts != nullptr) {
        sink.add_layouts = [this, level](llvm::MemoryBufferRef ir, const std::string& name,
                                         Module& module) {
          options_.read_layouts(ir, name, level, module);
        };
      }
      return sink;
    };
    if (File* file = std::get_if<File>(&jobs_[index])) {
      io::Input input = file->input ? std::move(*file->input) : io::Input(file->path);
      return read_file_symbols(input, file->path, file->was_found, sink(options_.level));
    }

    const Compilation& compilation = std::get<Compilation>(jobs_[index]);
    std::string bitcode;
    try {
      bitcode = replay_->bitcode(compilation);
    } catch (const CommandFailed& error) {
      return results.defer(index, [this, message = concat(compilation.name, ": ", error.what())] {
        ++failures_;
        warn_("cannot compile " + message);
      });
    }
    read_bitcode_symbols(bitcode, compilation.name, sink(optimization_level(compilation.command)));
  }

  const Options& options_;
  const Warn& warn_;
  FewWarnings warnings_;
  std::optional<Replay> replay_;
  std::vector<std::variant<File, Compilation>> jobs_;
  std::string ignored_database_;
  size_t commands_ = 0;
  size_t failures_ = 0;
  bool has_found_code_ = false;
};

}  // namespace

void write_symbols(const std::vector<std::string>& paths, const Options& options,
                   stream::Writer& writer, const Warn& warn) {
  SymbolWriter symbols(options, warn);
  if (paths.empty()) symbols.add_standard_input();
  for (const std::string& path : paths) symbols.add(path);
  symbols.write(writer);
}

}  // namespace profpipe::symbols
