#pragma once

#include <string>
#include <vector>

#include "remarks/yaml/ingest.h"
#include "sample/function.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::kinds {

struct IngestOptions {
  sample::Flags assumed = 0;
  remarks::IngestOptions remarks;
  std::string binary;  // That raw MemProf profiles come from.
};

/// Writes the records of each file, and of the files below each directory, in their own order.
void ingest(const std::vector<std::string>& paths, const IngestOptions& options,
            stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::kinds
