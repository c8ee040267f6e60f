#include "kinds/llvm/ingest.h"

#include <algorithm>

#include "cli/progress.h"
#include "ctxprof/counter_layouts.h"
#include "ctxprof/llvm/formats.h"
#include "ctxprof/records.h"
#include "io/files.h"
#include "io/format.h"
#include "memprof/llvm/reader.h"
#include "remarks/annotator.h"
#include "remarks/llvm/bitstream.h"
#include "remarks/records.h"
#include "sample/llvm/gcc_reader.h"
#include "sample/native.h"
#include "sample/records.h"
#include "support/text.h"

namespace profpipe::kinds {
namespace {

using io::Format;

/// x.opt.yaml, rustc's x.opt.opt.yaml, and a link's x-opt.ld.yaml and x-opt.ld.yaml.thin.1.yaml.
bool has_remark_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr std::array<std::string_view, 4> kMarks = {".opt.yaml", ".opt.bitstream", "opt.ld.yaml",
                                                      "opt.ld.bitstream"};
  return std::ranges::any_of(
      kMarks, [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; });
}

bool has_profile_name(std::string_view path) {
  constexpr std::array<std::string_view, 5> kEndings = {".afdo", ".prof", ".memprofraw",
                                                        ".memprofdata", ".ctxprof"};
  return std::ranges::any_of(kEndings,
                             [&](std::string_view ending) { return path.ends_with(ending); });
}

bool is_remark_file(const std::string& path) {
  if (has_remark_name(path)) return true;
  if (!path.ends_with(".yaml") && !path.ends_with(".bitstream")) return false;
  io::Input input(path);
  if (io::detect_format(input) == Format::kRemarkBitstream) return true;
  std::string_view tag = input.peek(32).substr(0, 32);
  tag = tag.substr(0, tag.find_first_of("\r\n"));
  return consume(tag, "--- !") && std::ranges::count(remarks::kYamlTags, tag) > 0;
}

/// A directory with remark files is a build's, whose other files are not for us. In any other,
/// every file must be read: to pass one over would lose a host's profile.
std::vector<std::string> inputs_at(const std::string& path, const Warn& warn) {
  std::vector<std::string> files;
  std::vector<std::string> remark_files;
  for (const io::FoundFile& file : io::find_files({path})) {
    files.push_back(file.path);
    if (file.is_from_directory && is_remark_file(file.path)) remark_files.push_back(file.path);
  }
  if (remark_files.empty()) return files;
  const auto profile = std::ranges::find_if(files, has_profile_name);
  if (profile != files.end())
    warn(concat(printable(path), " has remarks, so only those are read; name ", printable(*profile),
                " to read it too"));
  return remark_files;
}

class Ingester {
 public:
  Ingester(std::vector<std::string> files, const IngestOptions& options, stream::Writer& writer,
           const Warn& warn)
      : files_(std::move(files)),
        options_(options),
        writer_(writer),
        warn_(warn),
        progress_("ingest", files_.size(), "file") {}

  void run() {
    for (advance(); input_ != nullptr;) {
      if (format_ != Format::kRemarkYaml) {
        ingest(*input_, format_);
        advance();
        continue;
      }
      const auto next_yaml = [&] {
        advance();
        return format_ == Format::kRemarkYaml ? input_.get() : nullptr;
      };
      remarks::ingest_yaml(*input_, next_yaml, options_.remarks, writer_, warn_);
    }
    // Later filters see the conflicts too, but not which files they come from.
    report_conflicts(layouts_.conflicts(), kind::OnConflict::kHeaviest, {}, inputs_, warn_);
  }

 private:
  /// Opens the next file, if there is one.
  void advance() {
    if (std::exchange(input_, nullptr) != nullptr) progress_.step();
    if (inputs_.size() == files_.size()) return;
    const std::string& path = files_[inputs_.size()];
    input_ = std::make_unique<io::Input>(path);
    inputs_.push_back(input_->name());
    format_ = io::detect_format(*input_);
    if (format_ == Format::kUnknown && has_remark_name(path))
      format_ = Format::kRemarkYaml;  // Cut in its first bytes?
  }

  void ingest(io::Input& input, Format format) {
    names::Pool pool;
    names::Interner names(pool);
    sample::RecordWriter samples(writer_, pool);
    if (sample::read_native(input, format, names, samples, warn_, options_.assumed)) return;
    switch (format) {
      case Format::kSampleGcc: return read_gcc_profile(input, pool, samples, warn_);
      case Format::kRemarkBitstream: return ingest_bitstream(input);
      case Format::kMemProfRaw:
      case Format::kIndexedProfile:
      case Format::kMemProfYaml:
        return memprof::ingest_memprof(input, format, options_.binary, writer_, warn_);
      case Format::kContextualProfile:
      case Format::kContextualYaml: return ingest_ctxprof(input, format);
      case Format::kStream:
        return stream::Reader(input).for_each(
            [&](const stream::Record& record) { writer_.line(record.text()); });
      default: io::refuse_format(input, format, "a profile or remarks");
    }
  }

  void ingest_bitstream(io::Input& input) {
    remarks::Annotator annotator(options_.remarks.build_directory);
    const auto write = [&](remarks::Remark& remark) {
      annotator.annotate(remark);
      remarks::write_record(remark, writer_);
    };
    remarks::read_remark_bitstream(input, write, options_.remarks.keeps_going ? warn_ : Warn());
  }

  void ingest_ctxprof(io::Input& input, Format format) {
    ctxprof::read_ctxprof(input, format, [&](const ctxprof::Forest& forest) {
      ctxprof::Profile profile;
      profile.add(forest, 1);
      layouts_.add(forest, 1, {inputs_.size() - 1});
      ctxprof::write_records(profile.take_sorted(warn_), {}, writer_);
    });
  }

  std::vector<std::string> files_;
  const IngestOptions& options_;
  stream::Writer& writer_;
  const Warn& warn_;
  cli::Progress progress_;
  std::vector<std::string> inputs_;  // The names of those that have been opened.
  std::unique_ptr<io::Input> input_;
  Format format_ = Format::kEmpty;
  ctxprof::CounterLayouts layouts_;
};

}  // namespace

void ingest(const std::vector<std::string>& paths, const IngestOptions& options,
            stream::Writer& writer, const Warn& warn) {
  std::vector<std::string> files;
  for (const std::string& path : paths)
    std::ranges::move(inputs_at(path, warn), std::back_inserter(files));
  Ingester(std::move(files), options, writer, warn).run();
}

}  // namespace profpipe::kinds
