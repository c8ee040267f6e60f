#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace profpipe::io {

/// Where a filter's bytes go. Writes are not buffered, so they should be large.
class Output {
 public:
  virtual ~Output() = default;

  virtual void write(std::string_view bytes) = 0;

  /// Ends the output. A file changes now, in one step, or not at all.
  virtual void commit() {}

  /// Whether a reader sees bytes before commit(), as through a pipe.
  virtual bool is_live() const { return true; }

  virtual bool is_pipe() const { return false; }
  virtual bool is_terminal() const { return false; }
};

/// Opens an output. "-" is standard output. A link is followed, a device or FIFO is simply written
/// to, and a name that ends in ".zst" is compressed.
std::unique_ptr<Output> open_output(const std::string& path);

/// Opens `path` first, so that a bad one is noticed before the work, and writes what `make` gives.
void write_output(const std::string& path, const std::function<std::string()>& make);

/// A reader that goes away normally ends the filter with status 0. A filter that still has a
/// check's verdict to give, or another output to write, does its writing through this function
/// instead.
void despite_closed_pipe(const std::function<void()>& write);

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
