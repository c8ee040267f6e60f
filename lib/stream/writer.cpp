#include "stream/writer.h"

#include "io/error.h"

namespace profpipe::stream {

void Writer::flush() {
  const size_t brace = buffer_.rfind('}');
  const size_t size =
      brace == 0 ? buffer_.size() : std::min(brace, buffer_.size());  // Only blanks?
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
