// The files that recordings have samples in, for messages that help the user pick a binary.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "sample/perf/recording.h"

namespace profpipe::sample::perf {

class Inventory {
 public:
  void add(const Recording& recording);

  /// Returns the end of a message, as in "the recording has samples in /bin/app (20 samples)".
  std::string describe() const;

 private:
  std::map<MappedFile, uint64_t> samples_;
  uint64_t recordings_ = 0;
  bool has_call_chains_ = false;
};

}  // namespace profpipe::sample::perf
