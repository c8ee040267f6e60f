#include "stream/writer.h"

#include "support/error.h"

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
  if (lines.size() >= io::kWriteSize && lines.starts_with('{')) {
    output_.write((buffer_ += '{').str());
    buffer_.clear();
    whole_ = 0;
    lines.remove_prefix(1);
    output_.write(lines.substr(0, end_of_write(lines)));
    lines.remove_prefix(end_of_write(lines));
  }
  buffer_ += lines;
  end_record();
}

void Writer::flush() {
  const size_t size = end_of_write(buffer_.str());
  output_.write({buffer_.data(), size});
  buffer_.erase(buffer_.begin(), buffer_.begin() + size);
}

void Writer::finish() {
  output_.write(buffer_.str());
  output_.commit();
}

void Writer::fail(std::string_view message) {
  if (!output_.is_live()) return;
  buffer_.truncate(whole_);
  if (!buffer_.empty() && buffer_.back() != '\n') buffer_ += '\n';
  record("error", [&](JsonWriter& json) { json.key("message").string(message); });
  output_.write(buffer_.str());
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
