#include "memprof/llvm/raw.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstring>

#include "io/bytes.h"

namespace profpipe::memprof {
namespace {

using llvm::memprof::MemInfoBlock;

std::vector<Segment> read_segments(io::ByteReader section) {
  std::vector<Segment> segments;
  for (uint64_t left = section.u64(); left > 0; --left) {
    const uint64_t start = section.u64();
    const uint64_t end = section.u64();
    section.u64();  // Skip the file offset.
    const uint64_t size = section.u64();
    if (size > MEMPROF_BUILDID_MAX_SIZE)
      section.fail("expected a build ID, found ", size, " bytes");
    const std::string_view id = section.bytes(MEMPROF_BUILDID_MAX_SIZE).substr(0, size);
    segments.push_back({start, end, llvm::toHex(id, /*LowerCase=*/true)});
  }
  return segments;
}

/// The two greatest values are reserved in LLVM's hash tables.
uint64_t read_key(io::ByteReader& section, std::string_view what) {
  const uint64_t key = section.u64();
  if (key >= UINT64_MAX - 1) section.fail("expected ", what, ", found 0x", std::hex, key);
  return key;
}

void read_blocks(io::ByteReader section, uint64_t version, RawProfile& profile) {
  constexpr size_t kHistogramAt = offsetof(MemInfoBlock, AccessHistogramSize);
  for (uint64_t left = section.u64(); left > 0; --left) {
    const uint64_t id = read_key(section, "a stack id");
    const std::string_view bytes =
        section.bytes(version == 3 ? kHistogramAt : sizeof(MemInfoBlock));
    MemInfoBlock block;
    std::memcpy(static_cast<void*>(&block), bytes.data(), kHistogramAt);
    if (const auto [known, is_new] = profile.blocks.insert({id, block}); !is_new)
      known->second.Merge(block);
    if (version == 3) continue;
    const uint64_t histogram = llvm::support::endian::read32le(bytes.data() + kHistogramAt);
    section.bytes(histogram * (version == 4 ? sizeof(uint64_t) : sizeof(uint16_t)));
    profile.had_histograms |= histogram > 0;
  }
}

void read_stacks(io::ByteReader section, RawProfile& profile) {
  for (uint64_t left = section.u64(); left > 0; --left) {
    const uint64_t id = read_key(section, "a stack id");
    llvm::SmallVector<uint64_t> stack;
    for (uint64_t frames = section.u64(); frames > 0; --frames)
      stack.push_back(read_key(section, "an address"));
    if (profile.stacks.try_emplace(id, stack).first->second != stack)
      section.fail("expected one stack with the id ", id, ", found two");
  }
}

}  // namespace

RawProfile parse_raw(std::string_view bytes, const std::string& name) {
  RawProfile profile;
  for (size_t start = 0; start < bytes.size();) {
    io::ByteReader header(bytes.substr(start), name, start);
    if (header.u64() != MEMPROF_RAW_MAGIC_64) header.fail("expected the start of another dump");
    const uint64_t version = header.u64();
    if (version < 3 || version > MEMPROF_RAW_VERSION)
      header.fail("expected version 3 to ", MEMPROF_RAW_VERSION, ", found ", version);
    const uint64_t size = header.u64();
    if (size < sizeof(llvm::memprof::Header) || size > bytes.size() - start)
      header.fail("cut short: expected a dump of ", size, " bytes, found ", bytes.size() - start);
    const auto section = [&] {
      const uint64_t offset = std::min(header.u64(), size);
      return io::ByteReader(bytes.substr(start + offset, size - offset), name, start + offset);
    };
    std::vector<Segment> segments = read_segments(section());
    if (start > 0 && segments != profile.segments)
      header.fail("expected the segments of the first dump; give the runs as separate files");
    profile.segments = std::move(segments);
    read_blocks(section(), version, profile);
    read_stacks(section(), profile);
    start += size;
  }
  if (profile.segments.empty()) throw Error(name, ": expected a list of segments, found none");
  for (const auto& [id, block] : profile.blocks) {
    if (!profile.stacks.contains(id))
      throw Error(name, ": expected a stack with the id ", id, ", found none");
  }
  return profile;
}

}  // namespace profpipe::memprof
