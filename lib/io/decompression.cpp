#include "io/decompression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "support/error.h"

namespace profpipe::io {
namespace {

/// A source that is decompressed from another input.
class Decompressor : public Source {
 public:
  explicit Decompressor(Input compressed) : compressed_(std::move(compressed)) {}

  bool is_ready() const override {
    return !compressed_.buffered().empty() || compressed_.is_ready();
  }
  bool is_pipe() const override { return compressed_.is_pipe(); }

 protected:
  Input compressed_;
};

class ZstdSource : public Decompressor {
 public:
  explicit ZstdSource(Input compressed) : Decompressor(std::move(compressed)) {
    // By default zstd refuses what `zstd --long=28` and above write into a pipe.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  size_t read(char* into, size_t size) override {
    ZSTD_outBuffer out{into, size, 0};
    while (out.pos == 0) {
      const std::string_view bytes = compressed_.peek(1);
      if (bytes.empty() && !inside_frame_) break;
      ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
      const size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
      if (ZSTD_isError(result) != 0) {
        throw Error(compressed_.name(), ": bad zstd data: ", ZSTD_getErrorName(result));
      }
      if (bytes.empty() && out.pos == 0) {
        throw Error(compressed_.name(), ": expected more zstd data, found the end of the file");
      }
      compressed_.consume(in.pos);
      inside_frame_ = result != 0;
    }
    return out.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool inside_frame_ = false;
};

class GzipSource : public Decompressor {
 public:
  explicit GzipSource(Input compressed) : Decompressor(std::move(compressed)) {
    constexpr int kExpectsGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kExpectsGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  size_t read(char* into, size_t size) override {
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = size;
    while (stream_.avail_out == size) {
      const std::string_view bytes = compressed_.peek(1);
      if (bytes.empty() && !inside_member_) break;
      if (!inside_member_) inflateReset(&stream_);  // Files that are joined with cat are one.
      stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
      stream_.avail_in = bytes.size();
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result == Z_BUF_ERROR)
        throw Error(compressed_.name(), ": expected more gzip data, found the end of the file");
      if (result != Z_OK && result != Z_STREAM_END) {
        throw Error(compressed_.name(),
                    ": bad gzip data: ", stream_.msg != nullptr ? stream_.msg : zError(result));
      }
      compressed_.consume(bytes.size() - stream_.avail_in);
      inside_member_ = result != Z_STREAM_END;
    }
    return size - stream_.avail_out;
  }

 private:
  z_stream stream_{};
  bool inside_member_ = false;
};

/// Whether the input starts with a data frame, or with the skippable frame that pzstd writes.
bool is_zstd(std::string_view start) {
  return start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18");
}

}  // namespace

Input decompressed(Input input) {
  // A short line may have been typed, and then waiting for a magic's four bytes would block.
  if (input.peek(1).ends_with('\n') && input.buffered().size() < 4) return input;
  std::string name = input.name();
  const std::string_view start = input.peek(4);
  if (is_zstd(start)) return {std::move(name), std::make_unique<ZstdSource>(std::move(input))};
  if (start.starts_with("\x1f\x8b"))
    return {std::move(name), std::make_unique<GzipSource>(std::move(input))};
  return input;
}

}  // namespace profpipe::io
