#include "io/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "io/decompression.h"
#include "io/descriptor.h"
#include "io/reservation.h"
#include "support/error.h"

namespace profpipe::io {
namespace {

constexpr size_t kBlockSize = size_t{128} << 10;  // It fits the second-level cache.

/// Whether a file that was opened by name, such as /dev/stdin, is the pipe on standard input.
bool is_piped_standard_input(const struct stat& file) {
  struct stat standard{};
  return S_ISFIFO(file.st_mode) && ::fstat(STDIN_FILENO, &standard) == 0 &&
         FileId(standard) == FileId(file);
}

/// A second reader would find standard input empty, and take that for its input.
void take_standard_input() {
  static std::atomic<bool> is_taken = false;
  if (is_taken.exchange(true)) throw UsageError("standard input can be read only once");
}

class FileSource : public Source {
 public:
  explicit FileSource(const std::string& path)
      : name_(input_name(path)),
        file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_) throw_system_error(name_, "open");
    struct stat status{};
    ::fstat(file_.get(), &status);
    if (S_ISREG(status.st_mode)) size_at_start_ = status.st_size;
    is_pipe_ = S_ISFIFO(status.st_mode);
    if (Reservation::is_being_written(FileId(status)))
      throw Error(name_, ": this input is also where the output goes; use -o to replace it");
    if (path == "-" || is_piped_standard_input(status)) take_standard_input();
  }

  size_t read(char* into, size_t size) override {
    for (;;) {
      const ssize_t count = ::read(file_.get(), into, size);
      // Text that ends early at the end of a line would look whole.
      if (count == 0 && size_at_start_ > file_size())
        throw Error(name_, ": the file shrank while it was read");
      if (count >= 0) return static_cast<size_t>(count);
      if (errno != EINTR) throw_system_error(name_, "read");
    }
  }

  bool is_ready() const override {
    pollfd request{file_.get(), POLLIN, 0};
    return ::poll(&request, 1, 0) != 0;
  }

  bool is_pipe() const override { return is_pipe_; }
  size_t size_hint() const override { return size_at_start_; }

 private:
  off_t file_size() const {
    struct stat status{};
    return ::fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  }

  std::string name_;
  Descriptor file_;
  off_t size_at_start_ = 0;
  bool is_pipe_ = false;
};

class MemorySource : public Source {
 public:
  explicit MemorySource(std::string bytes) : bytes_(std::move(bytes)) {}

  size_t read(char* into, size_t size) override {
    const size_t count = bytes_.copy(into, size, position_);
    position_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t position_ = 0;
};

}  // namespace

std::string input_name(const std::string& path) {
  return path == "-" ? "<stdin>" : printable(path);
}

Input::Input(const std::string& path)
    : Input(decompressed({input_name(path), std::make_unique<FileSource>(path)})) {}

Input::Input(std::string name, std::unique_ptr<Source> source)
    : name_(std::move(name)), source_(std::move(source)) {}

Input Input::from_memory(std::string name, std::string bytes) {
  return decompressed({std::move(name), std::make_unique<MemorySource>(std::move(bytes))});
}

void Input::make_room() {
  if (begin_ > 0) {
    std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  if (capacity_ - end_ >= kBlockSize / 2) return;
  reserve(std::clamp(2 * capacity_, kBlockSize, kMaxWholeInput + kBlockSize));
}

void Input::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  void* grown = std::realloc(buffer_.get(), capacity);
  if (grown == nullptr) throw Error(name_, ": out of memory");
  std::ignore = buffer_.release();
  buffer_.reset(static_cast<char*>(grown));
  capacity_ = capacity;
}

bool Input::fill() {
  if (!source_) return false;
  if (end_ - begin_ > kMaxWholeInput) {
    throw Error(name_, ": larger than the limit of ", kMaxWholeInput >> 30, " GiB");
  }
  make_room();
  const size_t count = source_->read(buffer_.get() + end_, std::min(capacity_ - end_, kBlockSize));
  end_ += count;
  if (count == 0) source_.reset();
  return count > 0;
}

std::string_view Input::peek(size_t size) {
  while (end_ - begin_ < size && fill()) {
  }
  return buffered();
}

std::string_view Input::read_all() {
  if (source_) reserve(std::min(source_->size_hint(), kMaxWholeInput) + kBlockSize);
  return peek(SIZE_MAX);
}

}  // namespace profpipe::io
