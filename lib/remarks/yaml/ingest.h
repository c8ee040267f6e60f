#pragma once

#include <functional>
#include <string>

#include "io/input.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::remarks {

struct IngestOptions {
  bool keeps_going = false;     // Past a remark that is bad or cut short.
  std::string build_directory;  // That relative paths start from.
  unsigned threads = 1;
};

/// Writes the records of `first`, and of each input that `next` gives until it gives null. An input
/// need only last until the next call. A build has many small files, which share the threads.
void ingest_yaml(io::Input& first, const std::function<io::Input*()>& next,
                 const IngestOptions& options, stream::Writer& writer, const Warn& warn);

}  // namespace profpipe::remarks
