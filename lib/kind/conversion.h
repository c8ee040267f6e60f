// What the readers and writers of native formats are given by ingest, emit and merge.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/format.h"
#include "io/output.h"
#include "kind/sum.h"
#include "stream/writer.h"

namespace profpipe::kind {

/// One run of ingest.
struct Ingestion {
  stream::Writer& writer;
  const Warn& warn;
  unsigned threads = 1;

  /// The programs and shared libraries that raw profiles come from.
  const std::vector<std::string>& binaries;

  /// The names of the files opened so far. The last is the one being read.
  const std::vector<std::string>& inputs;

  /// Closes the current file and opens the next. If that has the same format it is returned, and
  /// otherwise null. An importer may call this to share its threads among many small files.
  std::function<io::Input*()> next_alike;
};

/// Turns files into records. One importer sees all the files that it is the importer of.
struct Importer {
  std::function<void(io::Input&, io::Format)> read;
  std::function<void()> finish = [] {};
};

/// Turns one file into records. It gets the index of a worker, below the number of threads.
using Convert = std::function<void(io::Input&, stream::Writer&, const Warn&, unsigned worker)>;

/// Converts `first` and the files of its format that directly follow it. Small files are converted
/// on several threads, and their records and warnings come out in the order of the files.
void convert_alike(io::Input& first, const Ingestion& ingestion, const Convert& convert);

/// One run of emit, or of merge with a native output. The caller commits the output.
struct Emission {
  const Context& context;
  io::Output& output;

  /// Adds all the inputs to some sums, with their weights and on all threads.
  std::function<void(const SumList&)> add_inputs;

  /// The streams themselves, for a format that is not written from a sum.
  const std::vector<std::string>& paths;
};

}  // namespace profpipe::kind
