// Buffered reading of files, pipes and memory, with zstd and gzip undone on the way.
//
// Files are read, not mapped: a mapped file that shrinks or is replaced kills the process.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace profpipe::io {

/// The most that is held of one input that has to be read whole, after decompression.
constexpr size_t kMaxWholeInput = size_t{2} << 30;

class Source {
 public:
  virtual ~Source() = default;
  /// Reads up to `size` bytes, and returns 0 at the end.
  virtual size_t read(char* into, size_t size) = 0;
  /// Whether read() would return without waiting for a writer.
  virtual bool is_ready() const { return true; }
  virtual bool is_pipe() const { return false; }
  /// How many bytes there are in all, or 0 if that is not known.
  virtual size_t size_hint() const { return 0; }
};

/// What messages call the input at `path`.
std::string input_name(const std::string& path);

/// An input that is being read. A view of its bytes is valid until the next call that reads more.
class Input {
 public:
  /// "-" is standard input. Throws UsageError if that has been opened before.
  explicit Input(const std::string& path);
  Input(std::string name, std::unique_ptr<Source> source);
  static Input from_memory(std::string name, std::string bytes);

  const std::string& name() const { return name_; }

  /// What has been read and not yet consumed.
  std::string_view buffered() const { return {buffer_.get() + begin_, end_ - begin_}; }
  void consume(size_t size) { begin_ += size; }

  /// Reads more into buffered(), and returns false at the end of the input.
  bool fill();

  /// Whether fill() would return without waiting for a writer.
  bool is_ready() const { return !source_ || source_->is_ready(); }

  /// Whether another process is still to give more.
  bool is_pipe() const { return source_ && source_->is_pipe(); }

  /// Reads until buffered() has `size` bytes or all that is left, and returns it.
  std::string_view peek(size_t size);

  /// Reads all that is left, and returns buffered().
  std::string_view read_all();

 private:
  struct Free {
    void operator()(char* memory) const { std::free(memory); }
  };

  void make_room();
  void reserve(size_t capacity);

  std::string name_;
  std::unique_ptr<Source> source_;  // Null after the end.
  std::unique_ptr<char, Free> buffer_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace profpipe::io
