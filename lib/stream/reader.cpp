#include "stream/reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "io/format.h"
#include "support/parallel.h"

namespace profpipe::stream {
namespace {

constexpr size_t kMostRemembered = 3 << 20;

/// No thread is started for a stream of this many batches.
constexpr size_t kBatchesOfAShortStream = 2;

/// The work that must be done in order leaves nothing for further threads to gain.
constexpr unsigned kMostThreads = 8;

using Hash = std::pair<uint64_t, uint64_t>;

}  // namespace

struct alignas(64) Reader::Batch {
  /// With `copies`, the lines last while the next batch is read.
  bool read(io::LineReader& reader, bool copies) {
    uint64_t number = reader.number();
    if (!reader.next(texts)) return false;
    text = {texts.front().begin(), texts.back().end()};
    if (copies) text = copy.assign(text);
    lines.clear();
    for (const std::string_view line : texts)
      lines.emplace_back(text.substr(line.data() - texts.front().data(), line.size()), ++number);
    return true;
  }

  /// Parses the lines up to the first bad one, which is left to fail when its turn comes.
  void parse_ahead() {
    parser.load(text);
    try {
      for (const Line& line : lines) {
        if (!line.json.empty()) parser.add(line.json);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  /// Decodes the lines up to the first that is bad or depends on the dictionary.
  void decode_ahead(const Decoding& decoding) {
    try {
      for (decoded = 0; decoded < lines.size(); ++decoded) {
        const Line& line = lines[decoded];
        if (line.json.empty()) continue;
        record.assign(line, parser.parse(line.json));
        if (record.is_interned() || record.kind() == kInternKind) return;
        decoding.decode(record, worker);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  unsigned worker = 0;
  bool is_shared = false;  // Whether other threads have batches too.
  std::vector<std::string_view> texts;
  std::string copy;
  std::string_view text;
  std::vector<Line> lines;
  std::vector<Hash> hashes;  // Of the lines, if repeats are skipped.
  Parser parser;
  Record record;
  size_t decoded = 0;
};

Reader::Reader(io::Input& input, unsigned threads)
    : lines_(input),
      threads_(std::min(input.is_pipe() ? threads_beside_pipe(threads) : threads, kMostThreads)) {
  const io::Format format = io::detect_format(input);
  if (format != io::Format::kStream && format != io::Format::kEmpty) {
    io::refuse_format(input, format, "a stream of JSON lines");
  }
}

void Reader::read_batches(const Step& in_parallel, const Step& in_order) {
  std::vector<Batch> batches(threads_);
  for (size_t count = 0; threads_ == 1 || count < kBatchesOfAShortStream; ++count) {
    if (!batches.front().read(lines_, /*copies=*/false)) return;
    in_parallel(batches.front());
    in_order(batches.front());
  }
  for (unsigned worker = 0; worker < threads_; ++worker) {
    batches[worker].worker = worker;
    batches[worker].is_shared = true;
  }
  run_in_order(threads_,
               {.read = [&](unsigned worker) { return batches[worker].read(lines_, true); },
                .work = [&](unsigned worker) { in_parallel(batches[worker]); },
                .write = [&](unsigned worker) { in_order(batches[worker]); },
                .is_ready = [&] { return lines_.is_ready(); }});
}

void Reader::drop_repeats(Batch& batch) {
  batch.hashes.clear();
  for (const Line& line : batch.lines) {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(line.json));
    batch.hashes.emplace_back(hash.low64, hash.high64);
  }
  size_t kept = 0;
  const std::scoped_lock lock(seen_mutex_);
  for (size_t i = 0; i < batch.lines.size(); ++i) {
    if (seen_.contains(batch.hashes[i])) continue;
    batch.lines[kept] = batch.lines[i];
    batch.hashes[kept++] = batch.hashes[i];
  }
  batch.lines.erase(batch.lines.begin() + kept, batch.lines.end());
}

void Reader::deliver(const Line& line, const std::optional<Document>& parsed, const Visit& visit) {
  try {
    const Document document = parsed ? *parsed : parser_.parse(line.json);
    record_.assign(line, document);
    record_.resolve(dictionary_);
    record_.kind() == kInternKind ? dictionary_.define(document) : visit(record_);
  } catch (const RecordError& error) {
    throw Error(lines_.name(), ":", line.number, ": ", error.what());
  } catch (const std::bad_alloc&) {
    throw Error(lines_.name(), ":", line.number, ": out of memory");
  }
}

void Reader::for_each(const Visit& visit,
                      const std::function<void(std::string_view)>& visit_blank) {
  const bool skips_repeats = !repeatable_kind_.empty();
  const auto prepare = [&](Batch& batch) {
    if (skips_repeats) drop_repeats(batch);
    // A single thread does better to use each record while its tokens are in the nearest cache.
    if (batch.is_shared) batch.parse_ahead();
  };
  read_batches(prepare, [&](Batch& batch) {
    for (size_t i = 0, next = 0; i < batch.lines.size(); ++i) {
      const Line& line = batch.lines[i];
      if (line.json.empty()) {
        if (visit_blank) visit_blank(line.text);
        continue;
      }
      const std::optional<Document> parsed =
          next < batch.parser.size() ? std::optional(batch.parser[next++]) : std::nullopt;
      // Only this step writes to the set, so it may read without the lock.
      if (skips_repeats && seen_.contains(batch.hashes[i])) continue;
      deliver(line, parsed, visit);
      // An interned line can mean something else the next time.
      if (skips_repeats && record_.kind() == repeatable_kind_ && !record_.is_interned()) {
        const std::scoped_lock lock(seen_mutex_);
        if (seen_.size() < kMostRemembered) seen_.insert(batch.hashes[i]);
      }
    }
  });
}

void Reader::for_each(const Decoding& decoding) {
  read_batches([&](Batch& batch) { batch.decode_ahead(decoding); },
               [&](Batch& batch) {
                 decoding.commit(batch.worker);
                 const Visit decode_and_commit = [&](const Record& record) {
                   decoding.decode(record, batch.worker);
                   decoding.commit(batch.worker);
                 };
                 for (const Line& line : std::span(batch.lines).subspan(batch.decoded)) {
                   if (!line.json.empty()) deliver(line, std::nullopt, decode_and_commit);
                 }
               });
}

void for_each_record(const std::vector<std::string>& paths, unsigned threads, const Visit& visit) {
  for (const std::string& path : paths) {
    io::Input input(path);
    Reader(input, threads).for_each(visit);
  }
}

}  // namespace profpipe::stream
