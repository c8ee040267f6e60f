#include "memprof/llvm/indexed.h"

#include <llvm/ProfileData/DataAccessProf.h>

#include "io/bytes.h"
#include "support/llvm/guard.h"

namespace profpipe::memprof {
namespace {

namespace llvm_memprof = llvm::memprof;

/// The GUIDs of the functions that have records, which LLVM's reader keeps to itself.
std::vector<uint64_t> list_functions(std::string_view file, uint64_t section,
                                     const std::string& name) {
  const auto* start = reinterpret_cast<const unsigned char*>(file.data());
  io::ByteReader header(file.substr(section), name, section);
  const auto version = static_cast<llvm_memprof::IndexedVersion>(header.u64());
  const unsigned char* records = nullptr;
  uint64_t table = 0;
  if (version == llvm_memprof::Version2) {
    // The offset of this table comes first, then four others, the schema and the records.
    table = header.u64();
    header.bytes(4 * sizeof(uint64_t));
    header.bytes(header.u64() * sizeof(uint64_t));
    records = start + (file.size() - header.remaining());
  } else {
    header.u64();  // The offset of the call stacks.
    records = start + header.u64();
    table = header.u64();
  }
  const std::unique_ptr<llvm::MemProfRecordHashTable> index(llvm::MemProfRecordHashTable::Create(
      start + table, records, start, llvm_memprof::RecordLookupTrait(version, {})));
  std::vector<uint64_t> functions;
  for (const uint64_t guid : index->keys()) functions.push_back(guid);
  return functions;
}

}  // namespace

IndexedSection::IndexedSection(std::string_view file, const std::string& name) : name_(name) {
  const auto* start = reinterpret_cast<const unsigned char*>(file.data());
  const uint64_t section =
      value_of(llvm::IndexedInstrProf::Header::readFromBuffer(start), name).MemProfOffset;
  if (section >= file.size())
    throw Error(name, ": cut short or damaged: expected a MemProf section at byte ", section);
  if (llvm::Error error = reader_.deserialize(start, section))
    throw Error(name, ": ", printable(llvm::toString(std::move(error))));
  functions_ = list_functions(file, section, name);
}

const llvm_memprof::GUIDMemProfRecordPair& IndexedSection::read(size_t index) {
  record_.GUID = functions_[index];
  record_.Record = value_of(reader_.getMemProfRecord(functions_[index]), name_);
  return record_;
}

bool IndexedSection::has_data_accesses() const {
  const llvm_memprof::DataAccessProfData* data = reader_.getDataAccessProfileData();
  return data != nullptr && !data->empty();
}

}  // namespace profpipe::memprof
