#include "stream/writer.h"

#include <vector>

#include "support/error.h"
#include "support/parallel.h"

namespace profpipe::stream {

namespace {

/// Where a write of `lines` may stop: inside the last record, or at the end if there is none.
size_t end_of_write(std::string_view lines) {
  const size_t brace = lines.rfind('}');
  return brace == 0 ? lines.size() : std::min(brace, lines.size());
}

}  // namespace

void Writer::verbatim(std::string_view lines) {
  // Many lines are not worth copying. Their first byte goes with those before, to leave a cut.
  if (lines.size() >= io::kWriteSize && lines.starts_with('{') && output_ != nullptr) {
    output_->write((buffer_ += '{').str());
    buffer_.clear();
    whole_ = 0;
    lines.remove_prefix(1);
    output_->write(lines.substr(0, end_of_write(lines)));
    lines.remove_prefix(end_of_write(lines));
  }
  buffer_ += lines;
  end_record();
}

void Writer::take(Writer& gathered) {
  verbatim(gathered.buffer_.substr(0, gathered.whole_));
  gathered.buffer_.clear();
  gathered.whole_ = 0;
}

unsigned Writer::usable(unsigned threads) const {
  return output_ != nullptr && output_->is_pipe() ? threads_beside_pipe(threads) : threads;
}

void Writer::flush() {
  const size_t size = end_of_write(buffer_.str());
  output_->write({buffer_.data(), size});
  buffer_.erase(buffer_.begin(), buffer_.begin() + size);
}

void Writer::finish() {
  output_->write(buffer_.str());
  output_->commit();
}

void Writer::fail(std::string_view message) {
  if (!output_->is_live()) return;
  buffer_.truncate(whole_);
  if (!buffer_.empty() && buffer_.back() != '\n') buffer_ += '\n';
  record("error", [&](JsonWriter& json) { json.key("message").string(message); });
  output_->write(buffer_.str());
}

void write_each(Writer& writer, size_t count, unsigned threads,
                const std::function<void(size_t, Writer&)>& write) {
  constexpr size_t kPerJob = 256;
  threads = std::min<size_t>(writer.usable(threads), count / kPerJob);
  if (threads <= 1) {
    for (size_t i = 0; i < count; ++i) write(i, writer);
    return;
  }
  struct alignas(64) Job {
    size_t first = 0;
    Writer records;
  };
  std::vector<Job> jobs(threads);
  size_t next = 0;
  const auto claim = [&](unsigned worker) {
    jobs[worker].first = std::exchange(next, next + kPerJob);
    return jobs[worker].first < count;
  };
  const auto gather = [&](unsigned worker) {
    Job& job = jobs[worker];
    for (size_t i = job.first; i < std::min(job.first + kPerJob, count); ++i) write(i, job.records);
  };
  run_in_order(threads,
               {claim, gather, [&](unsigned worker) { writer.take(jobs[worker].records); }});
}

void write_stream(const std::string& path, const std::function<void(Writer&)>& produce) {
  const std::unique_ptr<io::Output> output = io::open_output(path);
  Writer writer(*output);
  try {
    produce(writer);
  } catch (const std::exception& error) {
    try {
      writer.fail(error.what());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first error matters.
    }
    throw;
  }
  writer.finish();
}

}  // namespace profpipe::stream
