#include "io/bytes.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "io/input.h"

namespace profpipe::io {

uint64_t ByteReader::long_uleb() {
  // Without this limit, LLVM would read through padding bytes and shift past 64 bits.
  constexpr size_t kMaxLength = 10;
  const auto* at = reinterpret_cast<const uint8_t*>(at_);
  unsigned size = 0;
  const char* error = nullptr;
  const uint64_t value =
      llvm::decodeULEB128(at, &size, at + std::min(remaining(), kMaxLength), &error);
  if (error != nullptr) [[unlikely]] {
    fail("expected a number, found ",
         size >= remaining() ? "the end of the data" : "one above 2^64");
  }
  at_ += size;
  return value;
}

uint64_t ByteReader::u64() { return llvm::support::endian::read64le(bytes(8).data()); }

std::string_view ByteReader::c_string() {
  const size_t size = std::string_view(at_, end_).find('\0');
  if (size == std::string_view::npos)
    fail("expected a name that ends in NUL, found the end of the data");
  return bytes(size + 1).substr(0, size);
}

std::string_view ByteReader::bytes(uint64_t size) {
  if (size > remaining()) fail("expected ", size, " more bytes, found ", remaining());
  return {std::exchange(at_, at_ + size), size};
}

void ByteReader::fail_range(uint64_t value, uint64_t max, std::string_view what) const {
  fail("expected ", what, " up to ", max, ", found ", value);
}

void ByteReader::fail_length(uint64_t value) const {
  fail("expected a list of ", value, " items, found only ", counted(remaining(), "byte"));
}

void append_uleb(std::string& out, uint64_t value) {
  std::array<uint8_t, 10> bytes;
  const unsigned size = llvm::encodeULEB128(value, bytes.data());
  for (unsigned i = 0; i < size; ++i) out += static_cast<char>(bytes[i]);
}

void append_u64(std::string& out, uint64_t value) {
  out.resize(out.size() + 8);
  llvm::support::endian::write64le(out.data() + out.size() - 8, value);
}

std::string zlib_compress(std::string_view bytes, int level) {
  uLongf size = compressBound(bytes.size());
  std::string compressed(size, '\0');
  const int status = compress2(reinterpret_cast<Bytef*>(compressed.data()), &size,
                               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), level);
  if (status != Z_OK) throw Error("cannot compress: ", zError(status));
  compressed.resize(size);
  return compressed;
}

std::string gzip(std::string_view bytes) {
  constexpr int kWithGzipHeader = 16;
  z_stream stream{};
  if (bytes.size() > UINT_MAX / 2 ||
      deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kWithGzipHeader,
                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw Error("cannot compress ", bytes.size(), " bytes");
  }
  std::string out(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  deflate(&stream, Z_FINISH);  // One call suffices, because the buffer has deflateBound() bytes.
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string zlib_decompress(std::string_view compressed, uint64_t size, std::string_view context) {
  if (size > kMaxWholeInput) {
    throw Error(context, ": claims ", size, " bytes uncompressed, above the limit of ",
                kMaxWholeInput >> 30, " GiB");
  }
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
  stream.avail_in = static_cast<uInt>(compressed.size());
  int status = inflateInit(&stream);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  std::string bytes;
  while (status == Z_OK && stream.total_out <= size) {
    bytes.resize(std::min(size + 1, 2 * bytes.size() + 4 * compressed.size() + 1));
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data()) + stream.total_out;
    stream.avail_out = static_cast<uInt>(bytes.size() - stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status != Z_OK && status != Z_STREAM_END) {
    throw Error(context, ": bad zlib data: ", stream.msg != nullptr ? stream.msg : "it ends early");
  }
  if (stream.total_out != size) {
    throw Error(context, ": expected ", size, " bytes uncompressed, found ",
                stream.total_out > size ? "more" : "fewer");
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace profpipe::io
