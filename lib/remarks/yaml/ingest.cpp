#include "remarks/yaml/ingest.h"

#include <exception>
#include <optional>
#include <vector>

#include "remarks/yaml/reader.h"
#include "support/parallel.h"

namespace profpipe::remarks {
namespace {

struct alignas(64) Job {
  std::string name;
  YamlPiece piece;
  RecordMaker maker;
  stream::Writer records;
  std::vector<std::string> skipped;
  std::exception_ptr failure;  // It is thrown once the records before it are written.

  void convert(const Options& options) {
    skipped.clear();
    const auto append = [&](Remark& remark) { maker.write(remark, records); };
    const Warn skip = [&](const std::string& message) { skipped.push_back(message); };
    try {
      read_yaml(piece, name, append, options.keeps_going ? skip : Warn());
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
};

}  // namespace

void ingest_yaml(io::Input& first, Import& import, const kind::Ingestion& ingestion) {
  std::vector<Job> jobs(ingestion.threads);
  io::Input* input = &first;
  std::optional<YamlSplitter> splitter(first);
  Base base = import.base_of(first);
  FewWarnings skipped(ingestion.warn);
  const auto read = [&](unsigned worker) {
    while (input != nullptr && !splitter->next(jobs[worker].piece)) {
      if (input = ingestion.next_alike(); input == nullptr) break;
      splitter.emplace(*input);
      base = import.base_of(*input);
    }
    if (input == nullptr) return false;
    jobs[worker].name = input->name();
    jobs[worker].maker.start(base);
    return true;
  };
  const auto write = [&](unsigned worker) {
    Job& job = jobs[worker];
    for (const std::string& message : job.skipped) skipped(message);
    ingestion.writer.take(job.records);
    if (job.failure) std::rethrow_exception(job.failure);
  };
  run_in_order(ingestion.threads,
               {read, [&](unsigned worker) { jobs[worker].convert(import.options); }, write});
  skipped.finish("records skipped");
}

}  // namespace profpipe::remarks
