#include "memprof/context.h"

#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Endian.h>

#include "support/hash_index.h"

namespace profpipe::memprof {

uint64_t hash_of(std::span<const Frame> stack) {
  namespace endian = llvm::support::endian;
  constexpr size_t kFrameBytes = 16;
  llvm::SmallVector<uint8_t, 64 * kFrameBytes> bytes;
  bytes.resize_for_overwrite(stack.size() * kFrameBytes);
  uint8_t* at = bytes.data();
  for (const Frame& frame : stack) {
    endian::write64le(at, frame.function);
    endian::write32le(at + 8, frame.offset);
    endian::write32le(at + 12, frame.column);
    at += kFrameBytes;
  }
  return endian::read64le(llvm::BLAKE3::hash<8>(bytes).data());
}

uint64_t digest_of(std::span<const Frame> stack) {
  uint64_t digest = 0;
  for (const Frame& frame : stack) {
    digest = mix(digest + (frame.is_inline ? 1 : 0), frame.function);
    digest = mix(digest, uint64_t{frame.offset} << 32 | frame.column);
  }
  return digest;
}

}  // namespace profpipe::memprof
