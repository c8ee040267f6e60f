// What the ingest filter does: it hands each file to the importer that the table of formats names.
#pragma once

#include <string>
#include <vector>

#include "kinds/options.h"
#include "stream/writer.h"

namespace profpipe::ingest {

/// Writes the records of each file, and of the files below each directory, in their own order.
void run(const std::vector<std::string>& paths, const std::vector<std::string>& binaries,
         const kinds::Options& options, unsigned threads, stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::ingest
