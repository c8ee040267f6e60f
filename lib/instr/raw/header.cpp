#include "instr/raw/header.h"

#include <llvm/Support/MathExtras.h>

namespace profpipe::instr::raw {
namespace {

constexpr uint64_t kMagic64 = 0xff6c70726f667281;
constexpr uint64_t kMagic32 = 0xff6c70726f665281;

Encoding read_encoding(const File& file, io::ByteReader& in) {
  const char* start = take(in, 16, 1, "a header").data();
  for (const ByteOrder order : {ByteOrder{std::endian::little}, ByteOrder{std::endian::big}}) {
    const auto magic = order.load<uint64_t>(start);
    if (magic != kMagic64 && magic != kMagic32) continue;
    const auto word = order.load<uint64_t>(start + 8);
    const uint64_t version = word & llvm::maskTrailingOnes<uint64_t>(kFlagsShift);
    if (version < kOldestVersion || version > kNewestVersion) {
      file.fail(start + 8, "raw profile version ", version, " is not supported; versions ",
                kOldestVersion, " to ", kNewestVersion, " are read, which LLVM 14 to 23 write");
    }
    return {static_cast<unsigned>(version), static_cast<Flags>(word >> kFlagsShift),
            magic == kMagic64 ? size_t{8} : size_t{4}, order};
  }
  file.fail(start, "damaged: expected the end of the file or another raw profile");
}

}  // namespace

RecordFormat::RecordFormat(const Encoding& encoding) {
  const size_t pointer = encoding.pointer_size;
  size_t offset = kCounterPointer + pointer;
  const auto field = [&](size_t bytes) { return std::exchange(offset, offset + bytes); };

  if (encoding.version >= 11) field(pointer);  // It points to a GPU's uniform counters.
  if (encoding.version >= 9) bitmap_pointer = field(pointer);
  function_address = field(2 * pointer);
  counter_count = field(4);
  value_kinds = encoding.version >= 10 ? 3 : 2;
  site_counts = field(llvm::alignTo(2 * value_kinds, 4));
  if (encoding.version >= 9) bitmap_size = field(4);
  size = llvm::alignTo(offset, 8);
  vtable_record_size = llvm::alignTo(kVtableAddress + pointer + 4, 8);
}

Sections read_sections(const File& file, io::ByteReader& in) {
  Sections sections;
  const Encoding& encoding = sections.encoding = read_encoding(file, in);
  const RecordFormat format(encoding);
  const auto word = [&](unsigned since = kOldestVersion) -> uint64_t {
    return encoding.version >= since ? encoding.order.take_word(in, "a header") : 0;
  };

  const uint64_t binary_ids_size = word();
  const uint64_t record_count = word();
  const uint64_t padding_before_counters = word();
  const uint64_t counter_count = word();
  const uint64_t padding_after_counters = word();
  const uint64_t bitmaps_size = word(9);
  const uint64_t padding_after_bitmaps = word(9);
  if (word(11) != 0) in.fail("the uniform counters of a GPU program are not supported");
  word(11);  // The padding after the uniform counters.
  word(11);  // Their distance from the records.
  const uint64_t names_size = word();
  sections.counters_delta = word();
  sections.bitmap_delta = word(9);
  sections.names_address = word();
  const uint64_t vtable_count = word(10);
  const uint64_t vtable_names_size = word(10);
  if (const uint64_t last_kind = word(); last_kind != format.value_kinds - 1)
    in.fail("damaged: expected ", format.value_kinds, " kinds of value, found ", last_kind + 1);

  sections.binary_ids = take(in, binary_ids_size, 1, "binary ids");
  sections.records = take(in, record_count, format.size, "function records");
  take(in, padding_before_counters, 1, "padding");
  sections.counters = take(in, counter_count, encoding.counter_size(), "counters");
  take(in, padding_after_counters, 1, "padding");
  sections.bitmaps = take(in, bitmaps_size, 1, "bitmaps");
  take(in, padding_after_bitmaps, 1, "padding");
  sections.names = take_padded(in, names_size, "names");
  sections.vtables = take(in, vtable_count, format.vtable_record_size, "vtable records");
  sections.vtable_names = take_padded(in, vtable_names_size, "vtable names");

  // Without bitmaps, that distance is to address 0, and so changes with the load address.
  if (sections.bitmaps.empty()) sections.bitmap_delta = 0;
  return sections;
}

}  // namespace profpipe::instr::raw
