#pragma once

#include <string>
#include <vector>

#include "io/error.h"
#include "remarks/yaml_ingest.h"
#include "sample/function.h"
#include "stream/writer.h"

namespace profpipe::bridge {

struct IngestOptions {
  sample::Flags assumed = 0;
  remarks::IngestOptions remarks;
  std::string binary;  // That raw MemProf profiles come from.
};

/// Writes the records of each file, and of the files below each directory, in their own order.
void ingest(const std::vector<std::string>& paths, const IngestOptions& options,
            stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::bridge
