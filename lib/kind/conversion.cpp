#include "kind/conversion.h"

#include <exception>
#include <optional>

#include "support/parallel.h"

namespace profpipe::kind {
namespace {

/// The records of a file up to this size are held until their turn. Larger files are streamed.
constexpr size_t kSmallFile = size_t{4} << 20;

struct alignas(64) Job {
  std::optional<io::Input> input;
  stream::Writer records;
  std::vector<std::string> warnings;
  std::exception_ptr failure;  // It is thrown once the records before it are written.
};

/// Converts files until one is large, which it returns. Returns null after the last file.
io::Input* convert_small_files(const Ingestion& ingestion, unsigned threads,
                               const Convert& convert) {
  std::vector<Job> jobs(threads);
  io::Input* input = nullptr;
  bool is_over = false;
  const auto read = [&](unsigned worker) {
    if (is_over) return false;
    input = ingestion.next_alike();
    is_over = input == nullptr || input->peek(kSmallFile).size() >= kSmallFile;
    if (!is_over) jobs[worker].input = std::move(*input);
    return !is_over;
  };
  const auto work = [&](unsigned worker) {
    Job& job = jobs[worker];
    try {
      convert(
          *job.input, job.records, [&](const std::string& text) { job.warnings.push_back(text); },
          worker);
    } catch (const Error&) {
      job.failure = std::current_exception();
    }
  };
  const auto write = [&](unsigned worker) {
    Job& job = jobs[worker];
    for (const std::string& warning : std::exchange(job.warnings, {})) ingestion.warn(warning);
    ingestion.writer.take(job.records);
    if (job.failure) std::rethrow_exception(job.failure);
  };
  run_in_order(threads, {read, work, write});
  return input;
}

}  // namespace

void convert_alike(io::Input& first, const Ingestion& ingestion, const Convert& convert) {
  const unsigned threads = ingestion.writer.usable(ingestion.threads);
  for (io::Input* input = &first; input != nullptr;) {
    convert(*input, ingestion.writer, ingestion.warn, 0);
    input = threads > 1 ? convert_small_files(ingestion, threads, convert) : ingestion.next_alike();
  }
}

}  // namespace profpipe::kind
