#include "instr/indexed/writer.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/OnDiskHashTable.h>

#include "instr/binary/sections.h"
#include "instr/indexed/format.h"
#include "instr/summary.h"

namespace profpipe::instr {
namespace {

using namespace indexed;
using io::append_u64;

/// LLVM writes the records of one name in the order of its own hash table, which this reproduces.
llvm::SmallVector<const Record*> in_llvm_order(std::span<const Record> records) {
  llvm::SmallDenseMap<uint64_t, const Record*> by_hash;
  llvm::SmallVector<const Record*> ordered;
  for (const Record& record : records) {
    if (record.hash >= llvm::DenseMapInfo<uint64_t>::getTombstoneKey()) {
      ordered.push_back(&record);
    } else {
      by_hash[record.hash] = &record;
    }
  }
  for (const auto& [hash, record] : by_hash) ordered.push_back(record);
  return ordered;
}

// NOLINTBEGIN(readability-identifier-naming): OnDiskChainedHashTableGenerator asks for these names.
class TableTraits {
 public:
  using key_type = Name;
  using key_type_ref = Name;
  using data_type = std::span<const Record>;
  using data_type_ref = data_type;
  using hash_value_type = uint64_t;
  using offset_type = uint64_t;

  TableTraits(const names::Pool& pool, unsigned version) : pool_(pool), version_(version) {}

  uint64_t ComputeHash(Name name) const { return pool_.guid(name); }

  std::pair<uint64_t, uint64_t> EmitKeyDataLength(llvm::raw_ostream& out, Name name,
                                                  data_type records) {
    data_.clear();
    for (const Record* record : in_llvm_order(records)) append_record(*record);
    const std::array<uint64_t, 2> sizes = {pool_.text(name).size(), data_.size()};
    llvm::support::endian::write<uint64_t>(out, sizes, llvm::endianness::little);
    return {sizes[0], sizes[1]};
  }

  void EmitKey(llvm::raw_ostream& out, Name name, uint64_t) const { out << pool_.text(name); }
  void EmitData(llvm::raw_ostream& out, Name, data_type, uint64_t) const { out << data_; }

 private:
  void append_record(const Record& record) {
    append_u64(data_, record.hash);
    append_u64(data_, record.counters.size());
    const size_t start = data_.size();
    data_.resize(start + 8 * record.counters.size());
    for (size_t i = 0; i < record.counters.size(); ++i)
      llvm::support::endian::write64le(&data_[start + 8 * i], record.stored_counter(i));
    if (version_ >= kBitmapsSince) {
      append_u64(data_, record.bitmap.size());
      for (const uint8_t byte : record.bitmap) append_u64(data_, byte);
    }
    append_value_block(data_, record, version_ >= kSectionSince[kVtableNames] ? 3 : 2);
  }

  const names::Pool& pool_;
  unsigned version_;
  std::string data_;  // The records of the name that is being written.
};
// NOLINTEND(readability-identifier-naming)

/// As in LLVM, a front-end record whose hash happens to have the context bit is in no summary.
void append_summary(std::string& out, const Profile& profile, bool is_context_sensitive) {
  const Summary summary = summarize(profile.records, [&](const Record& record) {
    return record.has_context_bit() == is_context_sensitive;
  });
  const std::array fields = {
      summary.functions,         summary.counters,
      summary.max_first_counter, std::max(summary.max_first_counter, summary.max_other_counter),
      summary.max_other_counter, summary.total};
  append_u64(out, fields.size());
  append_u64(out, summary.cutoffs.size());
  for (const uint64_t field : fields) append_u64(out, field);
  for (const kind::Cutoff& cutoff : summary.cutoffs) {
    for (const uint64_t word : {uint64_t{cutoff.share}, cutoff.min_count, cutoff.counts})
      append_u64(out, word);
  }
}

/// Returns the offset of the table's buckets, which follow its entries.
uint64_t append_table(std::string& out, const Profile& profile, const names::Pool& pool,
                      unsigned version) {
  TableTraits traits(pool, version);
  llvm::OnDiskChainedHashTableGenerator<TableTraits> table;
  size_t rough_size = out.size();
  for_each_group(profile.records, &Record::name, [&](std::span<const Record> records) {
    table.insert(records.front().name, records, traits);
    rough_size += pool.text(records.front().name).size();
    for (const Record& record : records)
      rough_size += 128 + 8 * (record.counters.size() + 4 * record.values.size());
  });
  out.reserve(rough_size);
  llvm::raw_string_ostream stream(out);
  return table.Emit(stream, traits);
}

void append_sized(std::string& out, std::string_view section) {
  append_u64(out, section.size());
  out.append(section).append(padding_after(section.size()), '\0');
}

/// The names go through the kind of set that LLVM keeps them in, to come out in its order.
std::string encode_vtable_names(const Metadata& metadata, const names::Pool& pool) {
  std::vector<std::string_view> names;
  for (const Name name : metadata.vtables) names.push_back(pool.text(name));
  std::ranges::sort(names);
  llvm::StringSet<> set;
  for (const std::string_view name : names) set.insert(name);
  std::ranges::copy(set.keys(), names.begin());
  return encode_names(names);
}

void append_traces(std::string& out, const Metadata& metadata) {
  append_u64(out, metadata.traces.size());
  append_u64(out, metadata.traced_runs);
  for (const Trace& trace : metadata.traces) {
    append_u64(out, trace.weight);
    append_u64(out, trace.functions.size());
    for (const uint64_t guid : trace.functions) append_u64(out, guid);
  }
}

}  // namespace

std::string encode_indexed(const Profile& profile, const names::Pool& pool, unsigned version,
                           const AppendMemProf& append_memprof) {
  const auto has = [&](Section section) { return version >= kSectionSince[section]; };
  const Metadata& metadata = profile.metadata;
  Flags flags = metadata.flags() | (append_memprof ? kHasMemProf : 0);
  if (!has(kTraces)) flags &= ~kTemporal;

  std::string out;
  append_u64(out, kMagic);
  append_u64(out, uint64_t{flags} << kFlagsShift | version);
  out.append(2 * sizeof(uint64_t), '\0');
  const size_t offsets = out.size();
  for (const unsigned since : kSectionSince) {
    if (version >= since) append_u64(out, 0);
  }
  const auto set_offset = [&](Section section, uint64_t offset) {
    llvm::support::endian::write64le(&out[offsets + 8 * section], offset);
  };

  append_summary(out, profile, false);
  if ((flags & kContextSensitive) != 0) append_summary(out, profile, true);
  set_offset(kTable, append_table(out, profile, pool, version));
  if (append_memprof) {
    set_offset(kMemProf, out.size());
    append_memprof(out);
  }
  if (has(kBinaryIds)) {
    set_offset(kBinaryIds, out.size());
    append_sized(out, encode_binary_ids(metadata.binary_ids));
  }
  if (has(kVtableNames)) {
    set_offset(kVtableNames, out.size());
    append_sized(out, encode_vtable_names(metadata, pool));
  }
  if ((flags & kTemporal) != 0) {
    set_offset(kTraces, out.size());
    append_traces(out, metadata);
  }
  return out;
}

}  // namespace profpipe::instr
