#include "instr/raw/layout.h"

#include "instr/binary/sections.h"
#include "support/hash_index.h"

namespace profpipe::instr::raw {
namespace {

/// No program runs long enough to count past this, so LLVM takes a larger counter for damage.
constexpr uint64_t kMaxRawCount = uint64_t{1} << 56;

/// Copies of a weak function may share their counters, but a file in which records overlap more
/// often than this is damaged, and would expand without bound.
constexpr uint64_t kMaxSharing = 64;

constexpr std::array kSharedSections = {&Sections::binary_ids, &Sections::records, &Sections::names,
                                        &Sections::vtables, &Sections::vtable_names};

/// This is for a few words, where a call of memcmp would cost more than the comparison.
bool starts_with_words(std::string_view bytes, std::string_view words) {
  if (bytes.size() < words.size()) return false;
  uint64_t differences = 0;
  for (size_t i = 0; i < words.size(); i += sizeof differences)
    differences |= ByteOrder().load<uint64_t>(&bytes[i]) ^ ByteOrder().load<uint64_t>(&words[i]);
  return differences == 0;
}

/// A mask for a list of records that leaves out `size` bytes at `offset` in each.
std::string mask_without(size_t record_size, size_t offset, size_t size) {
  std::string record(record_size, '\xff');
  record.replace(offset, size, size, '\0');
  std::string mask = record;
  while (mask.size() % kMaskAlignment != 0) mask += record;
  return mask;
}

bool fits(uint64_t offset, uint64_t size, uint64_t section_size) {
  return offset <= section_size && size <= section_size - offset;
}

Correlation correlate(const File& file, const Sections& run, const Options& options) {
  if (!options.programs.empty()) return options.correlate(options.programs, file, run);
  throw Error(file.name,
              ": it holds only counters, and its names are in the program that wrote it; ",
              "give that with ",
              (run.encoding.flags & kDebugInfoCorrelated) != 0 ? "--debug-info" : "--binary-file");
}

}  // namespace

Layout::Layout(const File& file, const Sections& run, names::Interner& names,
               const Options& options)
    : model_(run),
      counters_size_(run.counters.size()),
      bitmaps_size_(run.bitmaps.size()),
      addresses_(run) {
  const Encoding& encoding = run.encoding;
  const RecordFormat format(encoding);
  record_mask_ = mask_without(format.size, format.function_address, 2 * encoding.pointer_size);
  vtable_mask_ =
      mask_without(format.vtable_record_size, RecordFormat::kVtableAddress, encoding.pointer_size);

  metadata_.oldest_raw_version = encoding.version;
  metadata_.binary_ids = read_binary_ids(file, run.binary_ids, encoding.order);
  read_names(file, run.vtable_names,
             [&](std::string_view name) { metadata_.vtables.insert(names.intern(name)); });
  std::string program;
  if (run.is_correlated()) {
    Correlation correlation = correlate(file, run, options);
    functions_ = std::move(correlation.functions);
    program = correlation.program;
    name_functions({correlation.names, program}, correlation.names, names);
  } else {
    functions_ = decode_functions(run.records, encoding,
                                  {run.counters_delta, run.bitmap_delta, /*is_relative=*/true});
    name_functions(file, run.names, names);
  }

  uint64_t claimed = 0;
  for (size_t i = 0; i < functions_.size(); ++i) {
    const Function& function = functions_[i];
    try {
      check_function(function);
      claimed += function.counter_count * encoding.counter_size() + function.bitmap_size;
      if (claimed > kMaxSharing * (counters_size_ + bitmaps_size_))
        throw Error("shares its counters with too many others");
    } catch (const Error& fault) {
      if (!program.empty())
        throw Error(file.name, ": it does not fit ", program, ", where a record ", fault.what());
      file.fail(&run.records[i * format.size], "damaged: a function's record ", fault.what());
    }
    if (function.sites != SiteCounts{}) add_value_block(function.sites);
  }

  size_t size = 0;
  for (const auto section : kSharedSections) size += (run.*section).size();
  storage_.reserve(size);
  for (const auto section : kSharedSections) {
    const size_t start = storage_.size();
    model_.*section = std::string_view(storage_.append(run.*section)).substr(start);
  }
  model_.counters = model_.bitmaps = {};
}

void Layout::add_value_block(const SiteCounts& sites) {
  const size_t start = empty_value_blocks_.size();
  Record record;
  record.sites = sites;
  append_value_block(empty_value_blocks_, record, kValueKinds.size());
  value_blocks_.push_back({sites, static_cast<uint32_t>(empty_value_blocks_.size() - start)});
}

void Layout::name_functions(const File& file, std::string_view section, names::Interner& names) {
  std::vector<std::pair<uint64_t, Name>> known;
  HashIndex index;
  const auto find = [&](uint64_t guid) {
    return index.find(guid, [&](uint32_t i) { return known[i].first == guid; });
  };
  read_names(file, section, [&](std::string_view name) {
    const names::Pool::Entry entry = names.entry(name);
    if (find(entry.guid)) return;
    index.insert(entry.guid, known.size());
    known.emplace_back(entry.guid, entry.name);
  });
  for (Function& function : functions_) {
    if (const auto found = find(function.guid)) function.name = known[*found].second;
  }
}

/// A temporal profile puts a 64-bit timestamp before the counters of each function.
size_t Layout::timestamp_counters() const {
  return (flags() & kTemporal) != 0 ? sizeof(uint64_t) / model_.encoding.counter_size() : 0;
}

void Layout::check_function(const Function& function) const {
  const size_t counter_size = model_.encoding.counter_size();
  if (function.name == Name::kNone) throw Error("has no name among the names");
  if (function.counter_count <= timestamp_counters()) throw Error("has no counters");
  if (function.counter_offset % counter_size != 0 ||
      !fits(function.counter_offset, function.counter_count * counter_size, counters_size_))
    throw Error("points outside the counters");
  if (!fits(function.bitmap_offset, function.bitmap_size, bitmaps_size_))
    throw Error("points outside the bitmaps");
}

std::pair<size_t, size_t> Layout::counter_range(const Function& function) const {
  return {function.counter_offset / model_.encoding.counter_size() + timestamp_counters(),
          function.counter_count - timestamp_counters()};
}

size_t Layout::bytes() const {
  return storage_.size() + functions_.size() * sizeof(Function) + addresses_.bytes();
}

bool Layout::may_describe(const Sections& run) const {
  return run.counters.size() == counters_size_ && run.bitmaps.size() == bitmaps_size_ &&
         run.encoding == model_.encoding && run.counters_delta == model_.counters_delta &&
         run.bitmap_delta == model_.bitmap_delta && run.binary_ids == model_.binary_ids &&
         std::ranges::all_of(kSharedSections, [&](auto section) {
           return (run.*section).size() == (model_.*section).size();
         });
}

bool Layout::describes(const Sections& run) const {
  return run.names == model_.names && run.vtable_names == model_.vtable_names &&
         equal_under_mask(run.records, model_.records, record_mask_) &&
         equal_under_mask(run.vtables, model_.vtables, vtable_mask_);
}

void Layout::read_counters(const File& file, const Sections& sections, Run& run) const {
  const ByteOrder order = sections.encoding.order;
  const std::string_view bytes = sections.counters;
  if ((flags() & kByteCounters) != 0) {
    // The program clears the byte of a block that it reaches.
    run.converted.resize(bytes.size());
    for (size_t i = 0; i < bytes.size(); ++i) run.converted[i] = bytes[i] == 0 ? 1 : 0;
  } else if (order.order != std::endian::native) {
    run.converted.resize(counter_count());
    for (size_t i = 0; i < counter_count(); ++i)
      run.converted[i] = order.load<uint64_t>(&bytes[8 * i]);
  } else {
    run.counters = bytes;
  }

  run.scan = scan_counters(run.words());
  if (run.scan.bound <= kMaxRawCount) return;
  for (const Function& function : functions_) {
    const auto [first, count] = counter_range(function);
    for (size_t i = first; i < first + count; ++i) {
      if (const auto value = order.load<uint64_t>(&bytes[8 * i]); value > kMaxRawCount)
        file.fail(&bytes[8 * i], "damaged: the counter ", value, " is above 2^56");
    }
  }
}

void Layout::read_values(const File& file, io::ByteReader& in, Run& run) const {
  if (!value_blocks_.empty() && in.at_end()) {
    in.fail(
        "cut short: expected value profiles, found the end of the file; a program in continuous "
        "mode writes none, and must be built with -mllvm -disable-vp");
  }
  SiteCounts sites_before = {};
  std::string_view rest = file.bytes.substr(file.bytes.size() - in.remaining());
  const char* empty = empty_value_blocks_.data();
  for (const auto& [sites, empty_size] : value_blocks_) {
    // Most functions did not run, and so their blocks need no decoding.
    if (starts_with_words(rest, {std::exchange(empty, empty + empty_size), empty_size})) {
      rest.remove_prefix(empty_size);
    } else {
      const size_t first = run.values.size();
      io::ByteReader block = file.reader(rest);
      if (read_value_block(file, block, model_.encoding.order, run.values) != sites)
        file.fail(rest.data(), "damaged: a value profile has other sites than its function");
      for (ValueCount& value : std::span(run.values).subspan(first))
        value.site += sites_before[value.kind];
      rest.remove_prefix(rest.size() - block.remaining());
    }
    for (const ValueKind kind : kValueKinds) sites_before[kind] += sites[kind];
  }
  in.bytes(in.remaining() - rest.size());
}

Run Layout::read_run(const File& file, const Sections& sections, io::ByteReader& in) const {
  Run run;
  run.bitmaps = sections.bitmaps;
  read_counters(file, sections, run);
  read_values(file, in, run);
  addresses_.resolve(sections, run.values);
  if ((flags() & kTemporal) == 0) return run;
  for (const Function& function : functions_) {
    const auto time =
        sections.encoding.order.load<uint64_t>(&sections.counters[function.counter_offset]);
    if (time != 0 && time != UINT64_MAX) run.timestamps.emplace_back(time, function.guid);
  }
  return run;
}

}  // namespace profpipe::instr::raw
