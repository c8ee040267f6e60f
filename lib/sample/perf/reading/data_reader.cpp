#include "sample/perf/reading/data_reader.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <deque>
#include <filesystem>
#include <queue>
#include <set>

#include "sample/perf/reading/record_decoder.h"
#include "sample/perf/reading/record_stream.h"
#include "support/text.h"

namespace profpipe::sample::perf {
namespace {

struct Section {
  static constexpr size_t kSize = 16;

  explicit Section(Fields& fields) : offset(fields.u64()), size(fields.u64()) {}

  uint64_t end() const { return llvm::SaturatingAdd(offset, size); }

  uint64_t offset;
  uint64_t size;
};

class DataReader {
 public:
  DataReader(io::Input& input, const Warn& warn)
      : name_(input.name()), warn_(warn), stream_(input), decoder_(input.name()) {}

  Recording read() {
    Fields start = stream_.peek(0, kPipeHeaderSize, "a header");
    if (Fields(start).bytes(kMagic.size()) != kMagic) start.fail("expected a perf recording");
    start.skip(kMagic.size());
    const uint64_t header_size = Fields(start).u64();
    if (header_size == kPipeHeaderSize) {
      stream_.skip_to(kPipeHeaderSize, "the records");
      read_records();
    } else if (header_size >= kFileHeaderSize) {
      read_file();
    } else {
      start.fail("expected a header of 16 or 104 bytes, found one of ", header_size);
    }
    return decoder_.finish(warn_);
  }

 private:
  void read_file() {
    Fields header = stream_.peek(0, kFileHeaderSize, "a header");
    header.skip(kPipeHeaderSize);
    const uint64_t entry_size = Fields(header).u64();
    if (entry_size <= Section::kSize)
      header.fail("expected the size of a perf_event_attr, found ", entry_size);
    header.skip(sizeof entry_size);
    const Section events(header);
    const Section data(header);
    header.skip(Section::kSize);
    const uint64_t features = header.u64();

    read_events(events, entry_size);
    stream_.skip_to(data.offset, "the records");
    // perf writes the size of the data, and the sections after it, only when it ends in good order.
    is_unfinished_ = data.size == 0;
    if (is_unfinished_) {
      warn_(name_ + ": perf did not finish this recording; reading the records that it has");
      stream_.allow_cut();
    } else {
      stream_.end_at(data.end());
    }
    if ((features >> feature::kDirectory & 1) != 0) {
      read_directory();
    } else {
      read_records();
    }
    if (!is_unfinished_) read_features(data.end(), features);
  }

  void read_events(Section table, uint64_t entry_size) {
    constexpr std::string_view kWhat = "a table of events";
    uint64_t all_ids_size = 0;
    for (uint64_t i = 0; i < table.size / entry_size; ++i) {
      const auto entry = [&] {
        Fields entries = stream_.peek(table.offset, table.size, kWhat);
        entries.skip(i * entry_size);
        return entries.part(entry_size);
      };
      Fields place = entry();
      place.skip(entry_size - Section::kSize);
      const Section ids(place);
      // Lists that overlap could take quadratic time to read.
      all_ids_size = llvm::SaturatingAdd(all_ids_size, ids.size);
      if (all_ids_size > std::max(table.end(), ids.end()))
        place.fail("expected a list of ids that overlaps no other");
      const Fields id_list = stream_.peek(ids.offset, ids.size, "a list of ids");
      decoder_.add_event(entry().part(entry_size - Section::kSize), id_list);
    }
  }

  void read_records() {
    while (const std::optional<Record> record = stream_.next()) decoder_.decode(*record);
  }

  /// Each of perf's threads wrote a file, data.N, of records without a header. Always reading on in
  /// the one that is furthest behind brings them nearly into order, and the timeline does the rest.
  void read_directory() {
    std::deque<io::Input> inputs;
    std::deque<RecordStream> streams;
    std::error_code unused;
    for (std::string path;
         std::filesystem::exists(path = concat(name_, ".", streams.size()), unused);) {
      streams.emplace_back(inputs.emplace_back(path));
      if (is_unfinished_) streams.back().allow_cut();
    }
    if (streams.empty()) {
      throw Error(name_, ": expected its samples in ", name_,
                  ".0; give the whole directory that perf record --threads wrote");
    }

    read_records();
    using Progress = std::pair<uint64_t, size_t>;
    std::priority_queue<Progress, std::vector<Progress>, std::greater<>> behind;
    for (size_t i = 0; i < streams.size(); ++i) behind.emplace(0, i);
    while (!behind.empty()) {
      const size_t part = behind.top().second;
      behind.pop();
      const std::optional<Record> record = streams[part].next();
      if (!record) continue;
      if (record->type != RecordType::kFinishedRound) decoder_.decode(*record);
      behind.emplace(decoder_.time(), part);
    }
  }

  /// A table gives the place of a section for each bit that is set in `features`.
  void read_features(uint64_t table_offset, uint64_t features) {
    Fields table =
        stream_.peek(table_offset, Section::kSize * std::popcount(features), "a table of sections");
    std::multimap<uint64_t, std::pair<unsigned, Section>> by_offset;
    for (; features != 0; features &= features - 1) {
      const Section section(table);
      if (section.size > 0)
        by_offset.emplace(section.offset, std::pair(std::countr_zero(features), section));
    }
    for (const auto& [offset, numbered] : by_offset) {
      const auto& [number, section] = numbered;
      stream_.skip_to(offset, "a section");
      if (number == feature::kBuildIds || number == feature::kEventNames)
        decoder_.decode_feature(number, stream_.peek(offset, section.size, "a section"));
      stream_.skip_to(section.end(), "the end of a section");
    }
  }

  std::string name_;
  const Warn& warn_;
  RecordStream stream_;
  RecordDecoder decoder_;
  bool is_unfinished_ = false;
};

/// A file that cannot be read is reported when its turn comes.
bool has_perf_header(const std::string& path) {
  try {
    return std::filesystem::is_regular_file(path) &&
           io::Input(path).peek(kMagic.size()).starts_with(kMagic);
  } catch (const std::runtime_error&) {
    return false;
  }
}

/// Returns the header that the file would belong to. --threads writes data.N beside it, and --kcore
/// a directory with a copy of the kernel's code.
std::filesystem::path header_of(const std::filesystem::path& path) {
  const std::filesystem::path directory = path.parent_path();
  if (directory.filename() == "kcore_dir") return directory.parent_path() / "data";
  const std::string name = path.filename();
  std::string_view number = name;
  return consume(number, "data.") && parse_number(number) ? directory / "data" : "";
}

}  // namespace

Recording read_perf_data(io::Input& input, const Warn& warn) {
  return DataReader(input, warn).read();
}

std::vector<std::string> take_parts_of_recordings(std::vector<std::string>& paths) {
  std::set<std::filesystem::path> headers;
  for (const std::string& path : paths) {
    if ((path == "data" || path.ends_with("/data")) && has_perf_header(path)) headers.insert(path);
  }
  const auto parts = std::ranges::stable_partition(paths, [&](const std::string& path) {
    return !headers.contains(header_of(path)) || has_perf_header(path);
  });
  std::vector<std::string> taken(parts.begin(), parts.end());
  paths.erase(parts.begin(), parts.end());
  return taken;
}

}  // namespace profpipe::sample::perf
