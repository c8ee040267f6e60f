#include "bridge/ingest.h"

#include "bridge/gcc_profile.h"
#include "cli/progress.h"
#include "io/files.h"
#include "io/format.h"
#include "sample/native.h"
#include "sample/records.h"

namespace profpipe::bridge {
namespace {

void ingest_file(const std::string& path, const IngestOptions& options, stream::Writer& writer,
                 const Warn& warn) {
  io::Input input(path);
  const io::Format format = io::detect_format(input);
  names::Pool pool;
  names::Interner names(pool);
  sample::RecordWriter samples(writer, pool);
  if (sample::read_native(input, format, names, samples, warn, options.assumed)) return;
  switch (format) {
    case io::Format::kSampleGcc: read_gcc_profile(input, pool, samples, warn); break;
    case io::Format::kStream:
      stream::Reader(input).for_each(
          [&](const stream::Record& record) { writer.line(record.text()); });
      break;
    default: io::refuse_format(input, format, "a sample profile");
  }
}

}  // namespace

void ingest(const std::vector<std::string>& paths, const IngestOptions& options,
            stream::Writer& writer, const Warn& warn) {
  const std::vector<io::FoundFile> files = io::find_files(paths);
  cli::Progress progress("ingest", files.size(), "file");
  for (const io::FoundFile& file : files) {
    ingest_file(file.path, options, writer, warn);
    progress.step();
  }
}

}  // namespace profpipe::bridge
