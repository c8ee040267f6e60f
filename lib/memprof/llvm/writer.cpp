#include "memprof/llvm/writer.h"

#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/ProfileData/MemProfReader.h>
#include <llvm/ProfileData/MemProfYAML.h>

#include <algorithm>

namespace profpipe::memprof {
namespace {

namespace llvm_memprof = llvm::memprof;

/// Scales the allocation count down to LLVM's 32 bits, and returns whether that was necessary.
/// Hints depend on means, so the sums that are divided by the count are scaled with it.
bool shrink_to_fit(Counters& counters) {
  const uint64_t count = counters[kAllocCount];
  if (count <= UINT32_MAX) return false;
  for (size_t field = 0; field < kFields.size(); ++field) {
    if (counters.has(field) && kFields[field].rule == Rule::kSum && field != kTotalSize) {
      counters.set(field, static_cast<uint64_t>(__uint128_t{counters[field]} * UINT32_MAX / count));
    }
  }
  return true;
}

llvm_memprof::PortableMemInfoBlock convert(const Counters& counters) {
  llvm_memprof::MemInfoBlock block;
  llvm_memprof::MemProfSchema schema;
  const auto field_value = [&](llvm_memprof::Meta id, size_t field, uint64_t max) -> uint64_t {
    if (field == kFields.size() || !counters.has(field)) return 0;
    schema.push_back(id);
    return std::min(counters[field], max);
  };
#define MIBEntryDef(Tag, Name, Type)                                                              \
  {                                                                                               \
    constexpr size_t kField =                                                                     \
        std::ranges::find(kFields, #Name, &Field::llvm_name) - kFields.begin();                   \
    block.Name = field_value(llvm_memprof::Meta::Name, kField, std::numeric_limits<Type>::max()); \
  }
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
  return llvm_memprof::PortableMemInfoBlock(block, schema);
}

/// Stores contexts and calls under functions, as LLVM's reader of raw profiles does.
class Indexer {
 public:
  llvm_memprof::IndexedMemProfData index(const Profile& profile, const Warn& warn) {
    for (const Call& call : profile.sorted_calls()) add_call(call.holder, call.stack, call.callees);
    size_t shrunk = 0;
    profile.for_each_context([&](const Context& context, uint64_t) {
      Counters counters = context.counters;
      shrunk += shrink_to_fit(counters) ? 1 : 0;
      const llvm_memprof::IndexedAllocationInfo info(add_stack(context.stack), convert(counters));
      for (size_t i = 0, depth = inline_depth(context.stack); i < depth; ++i)
        record_of(context.stack[i].function).AllocSites.push_back(info);
      for_each_call(context.stack, [&](uint64_t holder, auto call) { add_call(holder, call, {}); });
    });
    if (shrunk > 0) {
      warn(counted(shrunk, "context") +
           " with 2^32 allocations or more: the count is scaled down, and the bytes and the means "
           "stay");
    }
    return std::move(data_);
  }

 private:
  llvm_memprof::IndexedMemProfRecord& record_of(uint64_t guid) {
    if (guid >= llvm::DenseMapInfo<uint64_t>::getTombstoneKey())
      throw Error("LLVM's tables cannot hold the GUID ", guid);
    return data_.Records[guid];
  }

  llvm_memprof::CallStackId add_stack(std::span<const Frame> stack) {
    llvm::SmallVector<llvm_memprof::FrameId> ids;
    for (const Frame& frame : stack) {
      // LLVM's frame ids are BLAKE3 hashes, which are too slow to recompute for each use of a
      // frame.
      const auto [known, is_new] = frames_.try_emplace({frame.function, digest_of({&frame, 1})});
      if (is_new)
        known->second =
            data_.addFrame({frame.function, frame.offset, frame.column, frame.is_inline});
      ids.push_back(known->second);
    }
    return data_.addCallStack(std::move(ids));
  }

  void add_call(uint64_t holder, std::span<const Frame> stack, llvm::ArrayRef<uint64_t> callees) {
    if (!calls_.insert({holder, digest_of(stack)}).second) return;
    const llvm_memprof::CallStackId id = add_stack(stack);
    record_of(holder).CallSites.emplace_back(id, llvm::SmallVector<uint64_t, 1>(callees));
  }

  llvm_memprof::IndexedMemProfData data_;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, llvm_memprof::FrameId> frames_;
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> calls_;
};

void check(llvm::Error error) {
  if (error) throw Error("cannot write the MemProf profile: ", llvm::toString(std::move(error)));
}

/// Returns the version to write, after checking that the profile has what the options ask for.
llvm_memprof::IndexedVersion choose_version(const Profile& profile, const Options& options,
                                            const Warn& warn) {
  const bool has_callees = std::ranges::any_of(
      profile.sorted_calls(), [](const Call& call) { return !call.callees.empty(); });
  const auto version = static_cast<llvm_memprof::IndexedVersion>(
      options.version.value_or(has_callees ? llvm_memprof::Version4 : llvm_memprof::Version3));
  if (has_callees && version < llvm_memprof::Version4)
    warn("only version 4 holds the callees of calls, so they are left out");
  for (size_t field = 0; options.has_full_schema && field < kFields.size(); ++field) {
    if (std::ranges::all_of(profile.entries(),
                            [&](const auto& entry) { return entry.counters.has(field); })) {
      continue;
    }
    throw Error("--memprof-full-schema needs \"", kFields[field].key, "\", which a context lacks");
  }
  return version;
}

}  // namespace

void append_section(std::string& file, const Profile& profile, const Options& options,
                    const Warn& warn) {
  const llvm_memprof::IndexedVersion version = choose_version(profile, options, warn);
  llvm_memprof::IndexedMemProfData data = Indexer().index(profile, warn);
  llvm_memprof::MemProfSummaryBuilder summary;
  for (const auto& [guid, record] : data.Records) summary.addRecord(record);
  llvm::raw_string_ostream bytes(file);
  llvm::ProfOStream out(bytes);
  check(llvm::writeMemProf(out, data, version, options.has_full_schema, nullptr,
                           summary.getSummary()));
}

std::string encode_memprof(const Profile& profile, const Options& options, const Warn& warn) {
  const llvm_memprof::IndexedVersion version = choose_version(profile, options, warn);
  llvm::InstrProfWriter writer(false, 0, 0, false, version, options.has_full_schema);
  check(writer.mergeProfileKind(llvm::InstrProfKind::MemProf));
  std::string failure;
  const auto note = [&](llvm::Error error) { failure = llvm::toString(std::move(error)); };
  if (!writer.addMemProfData(Indexer().index(profile, warn), note))
    throw Error("cannot write the MemProf profile: ", failure);
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  check(writer.write(out));
  return bytes;
}

std::string memprof_yaml(const Profile& profile, const Warn& warn) {
  llvm_memprof::AllMemProfData data;
  if (llvm_memprof::IndexedMemProfData indexed = Indexer().index(profile, warn);
      !indexed.Records.empty()) {
    llvm_memprof::MemProfReader reader(std::move(indexed));
    for (const auto& [guid, record] : reader) data.HeapProfileRecords.push_back({guid, record});
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::yaml::Output yaml(out, nullptr, /*WrapColumn=*/0);
  yaml << data;
  return text;
}

}  // namespace profpipe::memprof
