#include "ingest/ingest.h"

#include <algorithm>

#include "cli/progress.h"
#include "ingest/selection.h"
#include "kinds/formats.h"

namespace profpipe::ingest {
namespace {

/// The files to read, of which one is open at a time.
class FileQueue {
 public:
  explicit FileQueue(std::vector<std::string> paths)
      : paths_(std::move(paths)), progress_("ingest", paths_.size(), "file") {}

  /// Closes the current file and opens the next, if there is one.
  void advance() {
    if (std::exchange(input_, nullptr) != nullptr) progress_.step();
    if (opened_.size() == paths_.size()) return;
    const std::string& path = paths_[opened_.size()];
    input_ = std::make_unique<io::Input>(path);
    opened_.push_back(input_->name());
    format_ = format_of(*input_, path);
  }

  /// Null after the last file.
  io::Input* input() const { return input_.get(); }
  io::Format format() const { return format_; }
  const std::vector<std::string>& opened() const { return opened_; }

 private:
  std::vector<std::string> paths_;
  cli::Progress progress_;
  std::vector<std::string> opened_;
  std::unique_ptr<io::Input> input_;
  io::Format format_ = io::Format::kEmpty;
};

/// Makes each importer when the first file needs it.
class Importers {
 public:
  Importers(const kinds::Options& options, const kind::Ingestion& ingestion)
      : options_(options), ingestion_(ingestion) {}

  void read(io::Input& input, io::Format format) {
    if (format == io::Format::kEmpty) return;
    if (format == io::Format::kStream) {
      return stream::Reader(input, ingestion_.threads).for_each([&](const stream::Record& record) {
        ingestion_.writer.line(record.text());
      });
    }
    const std::vector<const kinds::Format*> rows = kinds::importers_of(input, format);
    if (rows.empty()) io::refuse_format(input, format, "a profile or remarks");
    for (const kinds::Format* row : rows) {
      auto made = std::ranges::find(made_, row->make_importer, &Made::make);
      if (made == made_.end())
        made = made_.insert(made, {row->make_importer, row->make_importer(options_, ingestion_)});
      made->importer.read(input, format);
    }
  }

  void finish() const {
    for (const Made& made : made_) made.importer.finish();
  }

 private:
  struct Made {
    decltype(kinds::Format::make_importer) make;
    kind::Importer importer;
  };

  const kinds::Options& options_;
  const kind::Ingestion& ingestion_;
  std::vector<Made> made_;
};

}  // namespace

void run(const std::vector<std::string>& paths, const std::vector<std::string>& binaries,
         const kinds::Options& options, unsigned threads, stream::Writer& writer,
         const Warn& warn) {
  FileQueue files(select_files(paths, warn));
  bool has_advanced = false;
  const auto next_alike = [&] {
    const io::Format format = files.format();
    files.advance();
    has_advanced = files.format() != format || files.input() == nullptr;
    return has_advanced ? nullptr : files.input();
  };
  const kind::Ingestion ingestion{writer, warn, threads, binaries, files.opened(), next_alike};
  Importers importers(options, ingestion);
  for (files.advance(); files.input() != nullptr;) {
    importers.read(*files.input(), files.format());
    if (!std::exchange(has_advanced, false)) files.advance();
  }
  importers.finish();
}

}  // namespace profpipe::ingest
