// The files that this process is writing. Inputs and further outputs are checked against them, so
// that a filter neither reads its own output without end nor writes one output over another.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/file_id.h"

namespace profpipe::io {

/// Reserves a file for one output while it lives. Throws UsageError if another output has it.
class Reservation {
 public:
  /// For an output that is written in place through `descriptor`. Standard output may be reserved
  /// twice, since both writers then share one position in it.
  Reservation(const std::string& path, int descriptor);

  /// For an output that will replace or create `target`.
  Reservation(const std::string& path, const std::filesystem::path& target);

  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  static bool is_being_written(FileId file);
  static bool will_be_replaced(FileId file);

 private:
  void reserve();

  std::string path_;
  std::optional<FileId> file_;
  std::filesystem::path target_;  // Canonical. It is empty if the output is written in place.
};

}  // namespace profpipe::io
