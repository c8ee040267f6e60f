// The constants of perf.data, from Linux's perf_event.h and perf.data-file-format.txt, and a
// cursor for its fields. The kernel's header is not used because it describes only the kernel that
// we are built on, and none of what perf itself adds.
#pragma once

#include <llvm/Support/Endian.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "support/error.h"

namespace profpipe::sample::perf {

constexpr std::string_view kMagic = "PERFILE2";
constexpr size_t kPipeHeaderSize = 16;
constexpr size_t kFileHeaderSize = 104;
constexpr size_t kRecordHeaderSize = 8;

enum class RecordType : uint32_t {  // NOLINT(performance-enum-size)
  kMmap = 1,
  kLost = 2,
  kComm = 3,
  kExit = 4,
  kFork = 7,
  kSample = 9,
  kMmap2 = 10,
  kLostSamples = 13,
  kAttr = 64,
  kTracingData = 66,
  kBuildId = 67,
  kFinishedRound = 68,
  kAuxtrace = 71,
  kFeature = 80,
  kCompressed = 81,
  kCompressed2 = 83,
};

/// The bits of a record's `misc` field. Their meanings depend on the type of the record.
namespace misc {
constexpr uint16_t kCpuMode = 7;
constexpr uint16_t kKernel = 1;
constexpr uint16_t kGuestKernel = 4;
constexpr uint16_t kGuestUser = 5;
constexpr uint16_t kMmapData = 1 << 13;
constexpr uint16_t kCommExec = 1 << 13;
constexpr uint16_t kMmapBuildId = 1 << 14;
constexpr uint16_t kBuildIdSize = 1 << 15;
}  // namespace misc

/// The bits of `sample_type`, which say what fields a sample has.
namespace field {
constexpr uint64_t kIp = 1 << 0;
constexpr uint64_t kTid = 1 << 1;
constexpr uint64_t kTime = 1 << 2;
constexpr uint64_t kAddr = 1 << 3;
constexpr uint64_t kRead = 1 << 4;
constexpr uint64_t kCallChain = 1 << 5;
constexpr uint64_t kId = 1 << 6;
constexpr uint64_t kCpu = 1 << 7;
constexpr uint64_t kPeriod = 1 << 8;
constexpr uint64_t kStreamId = 1 << 9;
constexpr uint64_t kRaw = 1 << 10;
constexpr uint64_t kBranchStack = 1 << 11;
constexpr uint64_t kIdentifier = 1 << 16;
}  // namespace field

/// The bits of `read_format`, which say how a sample holds the values of counters.
namespace counter {
constexpr uint64_t kTimeEnabled = 1 << 0;
constexpr uint64_t kTimeRunning = 1 << 1;
constexpr uint64_t kId = 1 << 2;
constexpr uint64_t kGroup = 1 << 3;
constexpr uint64_t kLost = 1 << 4;
}  // namespace counter

/// The bits of `branch_sample_type`.
namespace branch_filter {
constexpr uint64_t kAny = 1 << 3;
constexpr uint64_t kCallStack = 1 << 11;
constexpr uint64_t kHardwareIndex = 1 << 17;
}  // namespace branch_filter

/// The sections that follow the data.
namespace feature {
constexpr unsigned kBuildIds = 2;
constexpr unsigned kEventNames = 12;
constexpr unsigned kDirectory = 24;
}  // namespace feature

/// A cursor over little-endian fields. Unlike io::ByteReader it owns nothing, so that one can be
/// made for each of millions of records.
class Fields {
 public:
  /// Messages give `offset` as the position of the first byte in the file called `name`.
  Fields(std::string_view bytes, const std::string& name, uint64_t offset)
      : bytes_(bytes), name_(&name), end_offset_(offset + bytes.size()) {}

  size_t remaining() const { return bytes_.size(); }

  uint16_t u16() { return llvm::support::endian::read16le(bytes(2).data()); }
  uint32_t u32() { return llvm::support::endian::read32le(bytes(4).data()); }
  uint64_t u64() { return llvm::support::endian::read64le(bytes(8).data()); }

  std::string_view bytes(uint64_t size) {
    if (size > remaining()) [[unlikely]]
      fail("expected ", size, " more bytes in this record or section, found ", remaining());
    return std::exchange(bytes_, bytes_.substr(size)).substr(0, size);
  }

  void skip(uint64_t size) { bytes(size); }

  /// Takes `size` bytes as a cursor of their own.
  Fields part(uint64_t size) {
    const uint64_t start = offset();
    return {bytes(size), *name_, start};
  }

  /// Takes a list of `count` items of `size` bytes each.
  Fields list(uint64_t count, size_t size) {
    if (count > remaining() || count * size > remaining()) [[unlikely]]
      fail("expected a list of ", count, " items, found only ", counted(remaining(), "byte"));
    return part(count * size);
  }

  /// Takes `size` bytes that hold a text and its padding of NULs.
  std::string_view text(uint64_t size) {
    const std::string_view padded = bytes(size);
    return padded.substr(0, padded.find('\0'));
  }

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(*name_, ", byte ", offset(), ": ", parts...);
  }

 private:
  uint64_t offset() const { return end_offset_ - remaining(); }

  std::string_view bytes_;
  const std::string* name_;
  uint64_t end_offset_;
};

struct Record {
  RecordType type;
  uint16_t misc;
  Fields body;
};

}  // namespace profpipe::sample::perf
