#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace profpipe::io {

/// Where a filter's bytes go. Writes are not buffered, so make them large.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::string_view bytes) = 0;

  /// Ends the output. A file changes now, in one step, or not at all.
  virtual void commit() {}

  /// Whether a reader sees bytes before commit(), as through a pipe.
  virtual bool is_live() const { return true; }

  virtual bool is_terminal() const { return false; }
};

/// "-" is standard output. A link is followed, a device or FIFO is simply written to, and a name
/// that ends in ".zst" is compressed.
std::unique_ptr<Output> open_output(const std::string& path);

/// Opens `path` first, so that a bad one is noticed before the work, and writes what `make` gives.
void write_output(const std::string& path, const std::function<std::string()>& make);

class StringOutput : public Output {
 public:
  void write(std::string_view bytes) override { text_ += bytes; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// How much a writer should gather before it calls Output::write.
constexpr size_t kWriteSize = size_t{64} << 10;

}  // namespace profpipe::io
