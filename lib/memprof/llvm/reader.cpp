#include "memprof/llvm/reader.h"

#include <llvm/ProfileData/MemProfReader.h>
#include <llvm/ProfileData/MemProfYAML.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "memprof/llvm/indexed.h"
#include "memprof/llvm/symbolizer.h"
#include "memprof/records.h"
#include "support/llvm/guard.h"
#include "support/llvm/yaml.h"
#include "support/text.h"

namespace profpipe::memprof {
namespace {

namespace llvm_memprof = llvm::memprof;
using Pair = llvm_memprof::GUIDMemProfRecordPair;

Counters convert(const llvm_memprof::PortableMemInfoBlock& block) {
  Counters counters;
  const auto schema = block.getSchema();
  const auto take = [&](llvm_memprof::Meta id, std::string_view name, uint64_t value) {
    if (!schema[llvm::to_underlying(id)]) return;
    const auto* field = std::ranges::find(kFields, name, &Field::llvm_name);
    if (field != kFields.end()) counters.set(field - kFields.begin(), value);
  };
#define MIBEntryDef(Tag, Name, Type) take(llvm_memprof::Meta::Name, #Name, block.get##Name());
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
  return counters;
}

/// Converts LLVM's per-function records of one run into one stream record for each context.
class RunConverter {
 public:
  RunConverter(const std::string& name, const names::Pool& pool, const SourceLines& source_lines,
               stream::Writer& writer)
      : name_(name), pool_(pool), source_lines_(source_lines), writer_(writer) {}

  /// `read` gives the record with an index below `count`. Only one is needed at a time.
  void write(size_t count, const std::function<const Pair&(size_t)>& read) {
    // Among contexts with the same stack, clang may use the first. Their ordinals must therefore
    // follow the order in the allocating function's record, so those entries are visited first.
    std::vector<size_t> with_inlined_allocations;
    for (size_t i = 0; i < count; ++i) {
      const Pair& pair = read(i);
      if (write_contexts(pair, /*allocates=*/true)) with_inlined_allocations.push_back(i);
      for (const llvm_memprof::CallSiteInfo& info : pair.Record.CallSites) {
        calls_.push_back({pair.GUID, {}, {info.CalleeGuids.begin(), info.CalleeGuids.end()}});
        convert_stack(info.Frames, calls_.back().stack);
      }
    }
    for (const size_t i : with_inlined_allocations) write_contexts(read(i), /*allocates=*/false);
    for (const Call& call : calls_) {
      if (!call.callees.empty() || !implied_calls_.contains({call.holder, digest_of(call.stack)}))
        write_record(call, pool_, writer_);
    }
  }

 private:
  using Key = std::pair<uint64_t, uint64_t>;

  void convert_stack(const std::vector<llvm_memprof::Frame>& frames, Stack& stack) {
    if (frames.empty() || frames.size() > kMaxFrames) {
      throw Error(name_, ": expected a stack of 1 to ", kMaxFrames, " frames, found ",
                  frames.size());
    }
    stack.clear();
    for (const llvm_memprof::Frame& frame : frames) {
      if (frame.Column > kMaxColumn) throw Error(name_, ": no column is ", frame.Column);
      stack.push_back({frame.Function, frame.LineOffset, frame.Column, frame.IsInlineFrame});
      const auto source = source_lines_.find({frame.Function, frame.LineOffset, frame.Column});
      if (source == source_lines_.end()) continue;
      stack.back().file = source->second.file;
      stack.back().line = source->second.line;
    }
  }

  /// Writes the contexts of one function that have not been written yet. LLVM copies a context into
  /// the record of every function in its inline chain, and twice if a function was inlined into
  /// itself. Identical entries are distinct contexts only if one record has more than those copies.
  /// Returns whether the record has entries that `allocates` excludes.
  bool write_contexts(const Pair& pair, bool allocates) {
    bool has_others = false;
    llvm::DenseMap<Key, uint32_t> copies;
    for (const llvm_memprof::AllocationInfo& info : pair.Record.AllocSites) {
      if ((info.CallStack.empty() || info.CallStack.front().Function == pair.GUID) != allocates) {
        has_others = true;
        continue;
      }
      convert_stack(info.CallStack, context_.stack);
      context_.counters = convert(info.Info);
      const uint64_t hash = hash_of(context_.stack);
      Key key{hash, digest_of(context_.stack)};
      for (size_t field = 0; field < kFields.size(); ++field)
        key.second = mix(key.second, context_.counters[field]);
      const auto call = std::span(context_.stack).first(inline_depth(context_.stack));
      const size_t copies_per_context =
          std::max<size_t>(1, std::ranges::count(call, pair.GUID.value, &Frame::function));
      if (copies[key]++ / copies_per_context < written_[key]) continue;
      ++written_[key];
      context_.ordinal = next_ordinal_[hash]++;
      write_record(context_, hash, pool_, writer_);
      for_each_call(context_.stack, [&](uint64_t holder, auto frames) {
        implied_calls_.insert({holder, digest_of(frames)});
      });
    }
    return has_others;
  }

  const std::string& name_;
  const names::Pool& pool_;
  const SourceLines& source_lines_;
  stream::Writer& writer_;
  Context context_;
  llvm::DenseMap<Key, uint32_t> written_;
  std::unordered_map<uint64_t, uint32_t> next_ordinal_;
  std::vector<Call> calls_;
  llvm::DenseSet<Key> implied_calls_;
};

class Reader {
 public:
  Reader(io::Input& input, stream::Writer& writer, const Warn& warn)
      : name_(input.name()), bytes_(input.read_all()), writer_(writer), warn_(warn) {}

  void read_raw(Symbolizer& symbolizer) {
    RawProfile raw = parse_raw(bytes_, name_);
    if (raw.had_histograms) warn_(name_ + ": its access histograms are left out");
    SymbolizedProfile profile = symbolizer.symbolize(std::move(raw), name_, pool_);
    source_lines_ = std::move(profile.source_lines);
    write(profile.records);
  }

  /// The importer of counters has already read this file, and has refused it if it is cut short.
  void read_indexed() {
    IndexedSection section(bytes_, name_);
    if (section.has_data_accesses()) warn_of_data_accesses();
    RunConverter(name_, pool_, source_lines_, writer_)
        .write(section.size(), [&](size_t i) -> const Pair& { return section.read(i); });
  }

  void read_yaml() {
    if (bytes_.find("\nMemprofProfile:") != std::string_view::npos)
      throw Error(name_, ": this is the dump of a raw profile; ingest the raw file with --binary");
    intern_names();
    for_each_document<llvm_memprof::AllMemProfData>(bytes_, name_, [&](const auto& data) {
      std::unordered_set<uint64_t> seen;
      for (const Pair& pair : data.HeapProfileRecords) {
        if (seen.insert(pair.GUID).second) continue;
        throw Error(name_, ": expected one record for each GUID, found two for ",
                    printable(pool_.label(pool_.intern_guid(pair.GUID))));
      }
      if (!data.YamlifiedDataAccessProfiles.isEmpty()) warn_of_data_accesses();
      write(data.HeapProfileRecords);
    });
  }

 private:
  /// Interns the function names in the YAML text. LLVM's parser keeps only their GUIDs, which the
  /// pool can then map back to names.
  void intern_names() {
    constexpr std::string_view kKey = "Function:";
    names::Interner names(pool_);
    for (size_t at = 0; (at = bytes_.find(kKey, at)) != std::string_view::npos;) {
      at = bytes_.find_first_not_of(" \t'\"", at + kKey.size());
      if (at == std::string_view::npos) break;
      const size_t end = bytes_.find_first_of(",}'\"\r\n", at);
      const std::string_view name = trim(bytes_.substr(at, end - at));
      if (!name.empty() && !name.starts_with("0x")) names.intern(name);
      at = end;
    }
  }

  void warn_of_data_accesses() const { warn_(name_ + ": its data access profile is left out"); }

  void write(const std::vector<Pair>& records) {
    RunConverter(name_, pool_, source_lines_, writer_)
        .write(records.size(), [&](size_t i) -> const Pair& { return records[i]; });
  }

  const std::string& name_;
  std::string_view bytes_;
  stream::Writer& writer_;
  const Warn& warn_;
  names::Pool pool_;
  SourceLines source_lines_;
};

}  // namespace

kind::Importer make_importer(const kind::Ingestion& ingestion) {
  const auto symbolizer = std::make_shared<Symbolizer>(ingestion.binaries, ingestion.warn);
  const auto read = [&ingestion, symbolizer](io::Input& input, io::Format format) {
    Reader reader(input, ingestion.writer, ingestion.warn);
    guarded(input.name(), [&] {
      switch (format) {
        case io::Format::kMemProfRaw: return reader.read_raw(*symbolizer);
        case io::Format::kIndexedProfile: return reader.read_indexed();
        default: return reader.read_yaml();
      }
    });
  };
  return {read, [symbolizer] { symbolizer->finish(); }};
}

}  // namespace profpipe::memprof
