// Splits a file of perf's into records, and unpacks those that `perf record -z` compressed. The
// file is read once from start to end, so it may be a pipe.
#pragma once

#include <zstd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/input.h"
#include "sample/perf/reading/layout.h"

namespace profpipe::sample::perf {

/// What is returned by this class is valid until the next call.
class RecordStream {
 public:
  explicit RecordStream(io::Input& input)
      : input_(input), unpacked_name_(input.name() + ", in its decompressed records") {}

  /// Returns the `size` bytes at `offset` without moving there. `what` is for messages.
  Fields peek(uint64_t offset, uint64_t size, std::string_view what);

  /// Moves forward to `offset`, where `what` starts.
  void skip_to(uint64_t offset, std::string_view what);

  /// Makes the records end at `offset`, and not with the file.
  void end_at(uint64_t offset) { end_ = offset; }

  /// Makes an incomplete last record the end, and not an error.
  void allow_cut() { allows_cut_ = true; }

  /// Returns the next record, or nothing after the last.
  std::optional<Record> next();

 private:
  std::optional<Record> next_stored();
  std::optional<Record> next_unpacked();
  bool unpack_more();
  bool advance(uint64_t size);
  void check_ahead(uint64_t offset, std::string_view what) const;
  std::nullopt_t stop_short(std::string_view what);

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(input_.name(), ", byte ", offset_, ": ", parts...);
  }

  io::Input& input_;
  uint64_t offset_ = 0;
  std::optional<uint64_t> end_;
  bool allows_cut_ = false;
  uint64_t payload_ =
      0;  // The bytes that follow the last record without being counted in its size.

  // The compressed records together hold one zstd frame, and other records straddle them.
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{nullptr, ZSTD_freeDCtx};
  std::string_view packed_;
  bool may_unpack_more_ = false;
  std::string unpacked_;
  size_t unpacked_used_ = 0;
  uint64_t unpacked_offset_ = 0;
  std::string unpacked_name_;
};

}  // namespace profpipe::sample::perf
