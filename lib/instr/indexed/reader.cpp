#include "instr/indexed/reader.h"

#include "instr/binary/sections.h"
#include "instr/indexed/format.h"

namespace profpipe::instr {
namespace {

using namespace indexed;

constexpr ByteOrder kOrder;

class Reader {
 public:
  Reader(const File& file, const kind::Source& source, const RecordVisitor& visit)
      : file_(file), source_(source), visit_(visit) {}

  Metadata read() {
    io::ByteReader in = file_.reader(file_.bytes);
    read_header(in);
    skip_summary(in);
    if ((flags_ & kContextSensitive) != 0) skip_summary(in);

    const uint64_t names = read_table_header();
    if (version_ >= kSectionSince[kBinaryIds])
      metadata_.binary_ids = read_binary_ids(file_, sized_section(kBinaryIds), kOrder);
    if (version_ >= kSectionSince[kVtableNames]) {
      read_names(file_, sized_section(kVtableNames), [&](std::string_view name) {
        metadata_.vtables.insert(source_.names.intern(name));
      });
    }
    if (version_ >= kSectionSince[kTraces] && (flags_ & kTemporal) != 0) read_traces();
    check_end();

    record_.flags = flags_ & kRecordFlags;
    record_.origin = kind::origin_of(source_.index, 0);
    read_buckets(in, names);
    // A file with only a MemProf section is no instrumented profile, not even an empty one.
    if (names > 0 || flags_ != kHasMemProf)
      metadata_.note_flags(flags_, names > 0 ? record_.origin : kind::kNowhere);
    return std::move(metadata_);
  }

 private:
  void read_header(io::ByteReader& in) {
    const char* start = take(in, 4, 8, "a header").data();
    const auto word = kOrder.load<uint64_t>(start + 8);
    flags_ = static_cast<Flags>(word >> kFlagsShift);
    version_ = word & ((uint64_t{1} << kFlagsShift) - 1);
    if (version_ < kOldestVersion || version_ > kNewestVersion) {
      file_.fail(start + 8, "indexed profile version ", version_, " is not supported; versions ",
                 kOldestVersion, " to ", kNewestVersion, " are read, and so are raw profiles");
    }
    if (version_ < kFrontEndHashV3Since && (flags_ & kIrLevel) == 0)
      source_.warn(file_.name + ": its hashes are of LLVM 10 or older, and no version that is " +
                   "written tells a compiler to compute those");
    for (size_t section = 0; section < offsets_.size(); ++section) {
      if (version_ >= kSectionSince[section]) offsets_[section] = kOrder.take_word(in, "a header");
    }
  }

  static void skip_summary(io::ByteReader& in) {
    const uint64_t fields = kOrder.take_word(in, "a summary");
    const uint64_t cutoffs = kOrder.take_word(in, "a summary");
    take(in, fields, 8, "a summary");
    take(in, cutoffs, 3 * 8, "a summary");
  }

  io::ByteReader open(Section section) const {
    if (offsets_[section] > file_.bytes.size()) {
      file_.fail(file_.bytes.data() + file_.bytes.size(),
                 "cut short or damaged: expected a section at byte ", offsets_[section],
                 ", found the end of the file");
    }
    return file_.reader(file_.bytes.substr(offsets_[section]));
  }

  void close(const io::ByteReader& in) { bytes_after_ = std::min(bytes_after_, in.remaining()); }

  std::string_view sized_section(Section section) {
    io::ByteReader in = open(section);
    const std::string_view bytes = take_padded(in, kOrder.take_word(in, "a section"), "a section");
    close(in);
    return bytes;
  }

  /// Returns the number of names.
  uint64_t read_table_header() {
    io::ByteReader in = open(kTable);
    const uint64_t buckets = kOrder.take_word(in, "the hash table");
    const uint64_t names = kOrder.take_word(in, "the hash table");
    take(in, buckets, 8, "the hash table");
    close(in);
    return names;
  }

  void read_traces() {
    io::ByteReader in = open(kTraces);
    const uint64_t count = kOrder.take_word(in, "traces");
    metadata_.traced_runs = kOrder.take_word(in, "traces");
    for (uint64_t i = 0; i < count; ++i) {
      Trace& trace = metadata_.traces.emplace_back();
      trace.weight = kOrder.take_word(in, "a trace");
      take_words(in, "a trace", trace.functions);
    }
    close(in);
  }

  /// In version 8 the MemProf section comes last, and its size is not known here.
  void check_end() const {
    if (bytes_after_ == 0 || (version_ < kSectionSince[kBinaryIds] && (flags_ & kHasMemProf) != 0))
      return;
    const std::string_view rest = file_.bytes.substr(file_.bytes.size() - bytes_after_);
    if (rest.size() >= 8 && kOrder.load<uint64_t>(rest.data()) == kMagic) {
      throw Error(file_.name, ": another profile starts at byte ", rest.data() - file_.bytes.data(),
                  "; give the files one by one");
    }
    file_.fail(rest.data(), "damaged: expected the end of the file");
  }

  /// Reads a length and then that many words.
  template <typename Number>
  static void take_words(io::ByteReader& in, std::string_view what, std::vector<Number>& into) {
    const std::string_view words = take(in, kOrder.take_word(in, what), 8, what);
    into.resize(words.size() / 8);
    for (size_t i = 0; i < into.size(); ++i)
      into[i] = static_cast<Number>(kOrder.load<uint64_t>(&words[8 * i]));
  }

  /// The buckets that are not empty lie end to end, each with a 16-bit number of names.
  void read_buckets(io::ByteReader& in, uint64_t names) {
    for (uint16_t left_in_bucket = 0; names > 0; --names, --left_in_bucket) {
      if (left_in_bucket == 0)
        left_in_bucket = kOrder.load<uint16_t>(take(in, 2, 1, "a bucket").data());
      const char* header = take(in, 3, 8, "a name's entry").data();
      const std::string_view name = take(in, kOrder.load<uint64_t>(header + 8), 1, "a name");
      const auto size = kOrder.load<uint64_t>(header + 16);
      const names::Pool::Entry entry = source_.names.entry(name);
      if (left_in_bucket == 0 || name.empty() || entry.guid != kOrder.load<uint64_t>(header))
        file_.fail(header, "damaged: the name ", excerpt(name),
                   " does not have the hash before it");
      record_.name = entry.name;
      if (size > in.remaining()) take(in, size, 1, "a name's records");
      const size_t end = in.remaining() - size;
      while (in.remaining() > end) read_record(in);
      if (in.remaining() != end)
        file_.fail(header, "damaged: the records of ", excerpt(name), " are longer than it claims");
    }
    if (file_.bytes.size() - in.remaining() + 8 <= offsets_[kTable])
      in.fail("damaged: the hash table has more names than it claims");
  }

  void read_record(io::ByteReader& in) {
    record_.hash = kOrder.take_word(in, "a record");
    take_words(in, "counters", record_.counters);
    if (record_.counters.empty()) in.fail("damaged: a record has no counters");
    record_.take_mark();
    if (version_ >= kBitmapsSince) take_words(in, "a bitmap", record_.bitmap);
    record_.values.clear();
    record_.sites = read_value_block(file_, in, kOrder, record_.values);
    visit_(record_);
  }

  const File& file_;
  const kind::Source& source_;
  const RecordVisitor& visit_;

  uint64_t version_ = 0;
  Flags flags_ = 0;
  std::array<uint64_t, kSectionSince.size()> offsets_ = {};
  size_t bytes_after_ = SIZE_MAX;  // After the last section that has been read.
  Record record_;
  Metadata metadata_;
};

}  // namespace

Metadata read_indexed(const File& file, const kind::Source& source, const RecordVisitor& visit) {
  return Reader(file, source, visit).read();
}

}  // namespace profpipe::instr
