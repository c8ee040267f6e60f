#include "sample/perf/reading/record_stream.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace profpipe::sample::perf {
namespace {

/// Returns the size of the record at the start of `bytes`, or of a header if that is incomplete.
size_t size_of_record(std::string_view bytes) {
  if (bytes.size() < kRecordHeaderSize) return kRecordHeaderSize;
  return llvm::support::endian::read16le(bytes.data() + 6);
}

Record parse_record(Fields whole) {
  if (whole.remaining() < kRecordHeaderSize)
    whole.fail("expected a record of at least 8 bytes, found one of ", whole.remaining());
  const auto type = static_cast<RecordType>(whole.u32());
  const uint16_t misc = whole.u16();
  whole.skip(2);
  return {type, misc, whole};
}

}  // namespace

void RecordStream::check_ahead(uint64_t offset, std::string_view what) const {
  if (offset < offset_) fail("expected ", what, " after this byte, found it placed at ", offset);
}

Fields RecordStream::peek(uint64_t offset, uint64_t size, std::string_view what) {
  check_ahead(offset, what);
  const uint64_t needed = llvm::SaturatingAdd(offset - offset_, size);
  if (needed > io::kMaxWholeInput || input_.peek(needed).size() < needed) {
    throw Error(input_.name(), ", byte ", offset, ": expected ", what, " of ",
                counted(size, "byte"), ", but the file is cut short or damaged");
  }
  return {input_.buffered().substr(offset - offset_, size), input_.name(), offset};
}

bool RecordStream::advance(uint64_t size) {
  while (size > 0) {
    const size_t step = std::min<uint64_t>(size, input_.peek(1).size());
    if (step == 0) return false;
    input_.consume(step);
    offset_ += step;
    size -= step;
  }
  return true;
}

void RecordStream::skip_to(uint64_t offset, std::string_view what) {
  check_ahead(offset, what);
  if (!advance(offset - offset_))
    fail("expected ", what, " at byte ", offset, ", found the end of the file");
}

std::nullopt_t RecordStream::stop_short(std::string_view what) {
  if (!allows_cut_) fail("expected ", what, ", but the recording is cut short");
  return std::nullopt;
}

std::optional<Record> RecordStream::next() {
  for (;;) {
    if (zstd_) {
      if (std::optional<Record> record = next_unpacked()) return record;
    }
    std::optional<Record> record = next_stored();
    if (!record && unpacked_used_ < unpacked_.size())
      return stop_short("the rest of a compressed record");
    if (!record) return record;
    Fields body = record->body;
    switch (record->type) {
      case RecordType::kTracingData: payload_ = body.u32(); return record;
      case RecordType::kAuxtrace: payload_ = body.u64(); return record;
      case RecordType::kCompressed: packed_ = body.bytes(body.remaining()); break;
      case RecordType::kCompressed2: packed_ = body.bytes(body.u64()); break;
      default: return record;
    }
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    may_unpack_more_ = true;
  }
}

std::optional<Record> RecordStream::next_stored() {
  if (!advance(std::exchange(payload_, 0))) return stop_short("the rest of a trace");
  if (end_ && offset_ >= *end_) return std::nullopt;
  std::string_view bytes = input_.buffered();
  while (bytes.size() < size_of_record(bytes)) {
    if (!input_.fill()) {
      if (bytes.empty() && !end_) return std::nullopt;
      return stop_short(concat("a record of ", size_of_record(input_.buffered()), " bytes"));
    }
    bytes = input_.buffered();
  }
  const size_t size = size_of_record(bytes);
  if (end_ && size > *end_ - offset_)
    fail("expected a record of at most ", *end_ - offset_, " bytes, found one of ", size);
  const Record record = parse_record({bytes.substr(0, size), input_.name(), offset_});
  input_.consume(size);
  offset_ += size;
  return record;
}

std::optional<Record> RecordStream::next_unpacked() {
  do {
    const std::string_view bytes = std::string_view(unpacked_).substr(unpacked_used_);
    const size_t size = size_of_record(bytes);
    if (size > bytes.size()) continue;
    unpacked_used_ += size;
    return parse_record({bytes.substr(0, size), unpacked_name_,
                         std::exchange(unpacked_offset_, unpacked_offset_ + size)});
  } while (unpack_more());
  return std::nullopt;
}

bool RecordStream::unpack_more() {
  constexpr size_t kStep = size_t{64} << 10;
  if (!may_unpack_more_) return false;
  unpacked_.erase(0, std::exchange(unpacked_used_, 0));
  const size_t kept = unpacked_.size();
  unpacked_.resize(kept + kStep);
  ZSTD_inBuffer in{packed_.data(), packed_.size(), 0};
  ZSTD_outBuffer out{unpacked_.data(), unpacked_.size(), kept};
  const size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
  if (ZSTD_isError(result) != 0)
    fail("bad zstd data in the record that ends here: ", ZSTD_getErrorName(result));
  packed_.remove_prefix(in.pos);
  may_unpack_more_ = !packed_.empty() || out.pos == out.size;
  unpacked_.resize(out.pos);
  return true;
}

}  // namespace profpipe::sample::perf
