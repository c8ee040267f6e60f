// Reads a stream in batches of lines. Batches are parsed on several threads, and their records are
// handed out one at a time and in order, so a caller needs no locks.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"
#include "io/lines.h"
#include "stream/record.h"

namespace profpipe::stream {

using Visit = std::function<void(const Record&)>;

/// For a caller that spends more time on decoding a record than on using it. Each step gets the
/// index of a worker, which is below the number of threads.
struct Decoding {
  /// Runs in parallel. It keeps what it has decoded with the worker, and nothing if it throws.
  std::function<void(const Record&, unsigned worker)> decode;

  /// Runs serially and in the order of the stream. It takes all that the worker has kept.
  std::function<void(unsigned worker)> commit;
};

/// Throws on a native file, a bad or cut line, or an error record, once the records before it have
/// been handed out. A RecordError from the caller gains the file and line.
class Reader {
 public:
  explicit Reader(io::Input& input, unsigned threads = 1);

  /// For a caller to whom a repeated record of this kind means nothing: most are then not even
  /// parsed.
  void skip_repeats(std::string_view kind) { repeatable_kind_ = kind; }

  /// Blank lines go to `visit_blank`, if it is given.
  void for_each(const Visit& visit, const std::function<void(std::string_view)>& visit_blank = {});

  void for_each(const Decoding& decoding);

 private:
  struct Batch;
  using Step = std::function<void(Batch&)>;

  void read_batches(const Step& in_parallel, const Step& in_order);
  void drop_repeats(Batch& batch);
  void deliver(const Line& line, const std::optional<Document>& parsed, const Visit& visit);

  io::LineReader lines_;
  unsigned threads_;
  Dictionary dictionary_;
  Parser parser_;
  Record record_;

  std::string_view repeatable_kind_;
  std::mutex seen_mutex_;
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> seen_;  // Hashes of lines.
};

/// Visits the records of each file in turn.
void for_each_record(const std::vector<std::string>& paths, unsigned threads, const Visit& visit);

}  // namespace profpipe::stream
