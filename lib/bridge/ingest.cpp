#include "bridge/ingest.h"

#include <algorithm>

#include "bridge/gcc_profile.h"
#include "bridge/memprof_reader.h"
#include "bridge/remark_bitstream.h"
#include "cli/progress.h"
#include "io/files.h"
#include "io/format.h"
#include "io/text.h"
#include "remarks/annotator.h"
#include "remarks/records.h"
#include "remarks/yaml_reader.h"
#include "sample/native.h"
#include "sample/records.h"

namespace profpipe::bridge {
namespace {

/// x.opt.yaml, rustc's x.opt.opt.yaml, and a link's x-opt.ld.yaml and x-opt.ld.yaml.thin.1.yaml.
bool has_remark_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr std::array<std::string_view, 4> kMarks = {".opt.yaml", ".opt.bitstream", "opt.ld.yaml",
                                                      "opt.ld.bitstream"};
  return std::ranges::any_of(
      kMarks, [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; });
}

bool is_remark_file(const std::string& path) {
  if (has_remark_name(path)) return true;
  if (!path.ends_with(".yaml") && !path.ends_with(".bitstream")) return false;
  io::Input input(path);
  const std::string_view start = input.peek(32);
  std::string_view tag = start.substr(0, start.find_first_of("\r\n"));
  return start.starts_with("RMRK") ||
         (consume(tag, "--- !") && std::ranges::count(remarks::kYamlTags, tag) > 0);
}

/// A directory with remark files is a build's, whose other files are not for us. In any other,
/// every file must be read: to pass one over would lose a host's profile.
std::vector<std::string> inputs_at(const std::string& path) {
  std::vector<std::string> files = io::files_at(path);
  if (files == std::vector{path}) return files;
  std::vector<std::string> remark_files;
  std::ranges::copy_if(files, std::back_inserter(remark_files), is_remark_file);
  return remark_files.empty() ? files : remark_files;
}

void ingest_remarks(io::Input& input, io::Format format, const IngestOptions& options,
                    stream::Writer& writer, const Warn& warn) {
  remarks::Annotator annotator(options.build_directory);
  const auto write = [&](remarks::Remark& remark) {
    annotator.annotate(remark);
    remarks::write_record(remark, writer);
  };
  FewWarnings skipped(warn);
  const Warn skip = options.keeps_going ? Warn(std::ref(skipped)) : Warn();
  if (format != io::Format::kRemarkBitstream) {
    remarks::read_yaml(input, write, skip);
    return skipped.finish("records skipped in " + input.name());
  }
  bool is_writing = false;
  try {
    read_remark_bitstream(input, [&](remarks::Remark& remark) {
      is_writing = true;
      write(remark);
      is_writing = false;
    });
  } catch (const Error& error) {
    if (!skip || is_writing) throw;
    skip(error.what());
  }
}

void ingest_file(const std::string& path, const IngestOptions& options, stream::Writer& writer,
                 const Warn& warn) {
  io::Input input(path);
  io::Format format = io::detect_format(input);
  if (format == io::Format::kUnknown && has_remark_name(path))
    format = io::Format::kRemarkYaml;  // Cut in its first bytes?
  names::Pool pool;
  names::Interner names(pool);
  sample::RecordWriter samples(writer, pool);
  if (sample::read_native(input, format, names, samples, warn, options.assumed)) return;
  switch (format) {
    case io::Format::kSampleGcc: read_gcc_profile(input, pool, samples, warn); break;
    case io::Format::kRemarkYaml:
    case io::Format::kRemarkBitstream: ingest_remarks(input, format, options, writer, warn); break;
    case io::Format::kMemProfRaw:
    case io::Format::kIndexedProfile:
    case io::Format::kMemProfYaml:
      ingest_memprof(input, format, options.binary, writer, warn);
      break;
    case io::Format::kStream:
      stream::Reader(input).for_each(
          [&](const stream::Record& record) { writer.line(record.text()); });
      break;
    default: io::refuse_format(input, format, "a profile or remarks");
  }
}

}  // namespace

void ingest(const std::vector<std::string>& paths, const IngestOptions& options,
            stream::Writer& writer, const Warn& warn) {
  std::vector<std::string> files;
  for (const std::string& path : paths)
    std::ranges::move(inputs_at(path), std::back_inserter(files));
  cli::Progress progress("ingest", files.size(), "file");
  for (const std::string& file : files) {
    ingest_file(file, options, writer, warn);
    progress.step();
  }
}

}  // namespace profpipe::bridge
