#include "io/output.h"

#include <fcntl.h>
#include <zstd.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <vector>

#include "io/atomic/temporary.h"
#include "io/descriptor.h"
#include "io/reservation.h"
#include "support/error.h"

namespace profpipe::io {
namespace {

namespace fs = std::filesystem;

void write_all(int fd, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (errno != EINTR) {
      throw_system_error(name, "write");
    }
  }
}

Descriptor open_in_place(const std::string& path, const std::string& name) {
  Descriptor file(path == "-" ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file) throw_system_error(name, "open");
  return file;
}

class DirectOutput : public Output {
 public:
  explicit DirectOutput(const std::string& path)
      : name_(path == "-" ? "<stdout>" : printable(path)),
        file_(open_in_place(path, name_)),
        reservation_(path, file_.get()) {
#ifdef F_SETPIPE_SZ
    ::fcntl(file_.get(), F_SETPIPE_SZ, 1 << 20);  // Lets the stages of a pipeline run at once.
#endif
  }

  void write(std::string_view bytes) override { write_all(file_.get(), bytes, name_); }
  void commit() override {
    if (!file_.close()) throw_system_error(name_, "write");
  }
  bool is_pipe() const override {
    struct stat status{};
    return ::fstat(file_.get(), &status) == 0 && S_ISFIFO(status.st_mode);
  }
  bool is_terminal() const override { return ::isatty(file_.get()) != 0; }

 private:
  std::string name_;
  Descriptor file_;
  Reservation reservation_;
};

class AtomicOutput : public Output {
 public:
  AtomicOutput(const std::string& path, const fs::path& target)
      : name_(printable(path)), reservation_(path, target), file_(target) {}

  void write(std::string_view bytes) override { write_all(file_.fd(), bytes, name_); }
  void commit() override { file_.replace_target(); }
  bool is_live() const override { return false; }

 private:
  std::string name_;
  Reservation reservation_;
  TemporaryFile file_;
};

class ZstdOutput : public Output {
 public:
  explicit ZstdOutput(std::unique_ptr<Output> output) : output_(std::move(output)) {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void write(std::string_view bytes) override {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    while (in.pos < in.size) compress(in, ZSTD_e_continue);
  }

  void commit() override {
    ZSTD_inBuffer none{};
    while (compress(none, ZSTD_e_end) != 0) {
    }
    output_->commit();
  }

  /// A frame that is never ended is an error to its reader.
  bool is_live() const override { return false; }

 private:
  size_t compress(ZSTD_inBuffer& in, ZSTD_EndDirective directive) {
    ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
    const size_t left = ZSTD_compressStream2(context_.get(), &out, &in, directive);
    if (ZSTD_isError(left) != 0) throw Error("cannot compress: ", ZSTD_getErrorName(left));
    output_->write({buffer_.data(), out.pos});
    return left;
  }

  std::unique_ptr<Output> output_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::vector<char> buffer_ = std::vector<char>(ZSTD_CStreamOutSize());
};

/// The file that writing to `path` replaces or creates. Nothing if `path` has to be written in
/// place: a device, a FIFO, or a descriptor that is already open, such as /dev/stdout.
std::optional<fs::path> file_to_replace(fs::path path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return std::nullopt;
  while (fs::is_symlink(path, error)) {
    if (fs::canonical(path.parent_path(), error).native().starts_with("/proc/"))
      return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

std::unique_ptr<Output> open_output(const std::string& path) {
  std::unique_ptr<Output> output;
  if (const auto target = path == "-" ? std::nullopt : file_to_replace(path)) {
    output = std::make_unique<AtomicOutput>(path, *target);
  } else {
    output = std::make_unique<DirectOutput>(path);
  }
  if (path.ends_with(".zst")) return std::make_unique<ZstdOutput>(std::move(output));
  return output;
}

void write_output(const std::string& path, const std::function<std::string()>& make) {
  const std::unique_ptr<Output> output = open_output(path);
  output->write(make());
  output->commit();
}

void despite_closed_pipe(const std::function<void()>& write) {
  try {
    write();
  } catch (const ClosedPipe&) {  // NOLINT(bugprone-empty-catch): the caller has more to do.
  }
}

}  // namespace profpipe::io
