#include "remarks/yaml/ingest.h"

#include <exception>
#include <optional>
#include <vector>

#include "remarks/annotator.h"
#include "remarks/records.h"
#include "remarks/yaml/reader.h"
#include "support/parallel.h"

namespace profpipe::remarks {
namespace {

struct alignas(64) Job {
  std::string name;
  YamlPiece piece;
  stream::Buffer records;
  std::vector<std::string> skipped;
  std::exception_ptr failure;  // It is thrown once the records before it are written.

  void convert(const Options& options) {
    records.clear();
    skipped.clear();
    Annotator annotator(options.build_directory);
    const auto append = [&](Remark& remark) {
      annotator.annotate(remark);
      append_record(remark, records);
    };
    const Warn skip = [&](const std::string& message) { skipped.push_back(message); };
    try {
      read_yaml(piece, name, append, options.keeps_going ? skip : Warn());
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
};

}  // namespace

void ingest_yaml(io::Input& first, const Options& options, const kind::Ingestion& ingestion) {
  std::vector<Job> jobs(ingestion.threads);
  io::Input* input = &first;
  std::optional<YamlSplitter> splitter(first);
  FewWarnings skipped(ingestion.warn);
  const auto read = [&](unsigned worker) {
    while (input != nullptr && !splitter->next(jobs[worker].piece)) {
      if (input = ingestion.next_alike(); input != nullptr) splitter.emplace(*input);
    }
    if (input != nullptr) jobs[worker].name = input->name();
    return input != nullptr;
  };
  const auto write = [&](unsigned worker) {
    const Job& job = jobs[worker];
    for (const std::string& message : job.skipped) skipped(message);
    ingestion.writer.verbatim(job.records.str());
    if (job.failure) std::rethrow_exception(job.failure);
  };
  run_in_order(ingestion.threads,
               {read, [&](unsigned worker) { jobs[worker].convert(options); }, write});
  skipped.finish("records skipped");
}

}  // namespace profpipe::remarks
