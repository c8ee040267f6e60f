#include "sample/binary/writer.h"

#include <algorithm>

#include "io/bytes.h"
#include "io/format.h"
#include "sample/binary/encoder.h"
#include "sample/binary/extbinary.h"

namespace profpipe::sample {
namespace {

using namespace extbinary;

struct Section {
  uint64_t type;
  uint64_t flags;
  std::string bytes;
};

void compress(Section& section) {
  section.flags |= kCompressed;
  if (section.bytes.empty()) return;
  const std::string compressed = io::zlib_compress(section.bytes);
  const size_t size = std::exchange(section.bytes, {}).size();
  io::append_uleb(section.bytes, size);
  io::append_uleb(section.bytes, compressed.size());
  section.bytes += compressed;
}

/// Builds the file. The section table is in the order of `sections`, and the contents are in
/// `file_order`, which reproduces LLVM's layout.
std::string assemble(const std::vector<Section>& sections, const std::vector<size_t>& file_order) {
  std::string file(io::kExtbinaryMagic);
  io::append_uleb(file, kVersion);
  io::append_u64(file, sections.size());

  std::vector<uint64_t> offsets(sections.size());
  uint64_t offset = file.size() + sections.size() * 4 * sizeof(uint64_t);
  for (const size_t i : file_order)
    offsets[i] = std::exchange(offset, offset + sections[i].bytes.size());
  for (size_t i = 0; i < sections.size(); ++i) {
    for (const uint64_t field :
         {sections[i].type, sections[i].flags, offsets[i], sections[i].bytes.size()}) {
      io::append_u64(file, field);
    }
  }
  for (const size_t i : file_order) file += sections[i].bytes;
  return file;
}

uint64_t summary_flags(Flags flags, bool vtables) {
  uint64_t result = vtables ? kSummaryHasVtables : 0;
  for (const SummaryFlag flag : kSummaryFlags) {
    if ((flags & flag.ours) != 0) result |= flag.theirs;
  }
  return result;
}

uint64_t name_flags(const ExtbinaryOptions& options) {
  return (options.md5 ? kNamesAreMd5 | kNamesAreFixedLength : 0) |
         (options.marks_unique_names ? kNamesHaveUniqSuffix : 0);
}

}  // namespace

std::string encode_extbinary(const Profile& profile, const names::Pool& pool,
                             const ExtbinaryOptions& options) {
  const bool has_contexts = (profile.flags & kContexts) != 0;
  if (has_contexts && options.split_layout) {
    throw Error("the split layout cannot hold a context-sensitive profile");
  }
  const BinaryEncoder encoder(profile, pool, options.vtables);
  std::vector<Section> sections;
  const auto add_functions = [&](uint64_t flags, const auto& is_included) {
    BinaryEncoder::Functions functions = encoder.functions(is_included);
    sections.push_back(
        {kOffsets, flags | (has_contexts ? kOffsetsAreOrdered : 0), std::move(functions.offsets)});
    sections.push_back({kFunctions, flags, std::move(functions.bodies)});
  };

  sections.push_back({kSummary, summary_flags(profile.flags, options.vtables),
                      encoder.summary(options.summarizes_by_leaf)});
  sections.push_back({kNames, name_flags(options), encoder.name_table(options.md5)});
  std::vector<size_t> file_order;
  if (options.split_layout) {
    add_functions(0, [](const Function& function) { return function.bodies.size() > 1; });
    add_functions(kFlat, [](const Function& function) { return function.bodies.size() == 1; });
    file_order = {0, 1, 3, 2, 5, 4, 6, 7};
  } else {
    sections.push_back({kContextTable, 0, encoder.context_table()});
    add_functions(0, [](const Function&) { return true; });
    file_order = {0, 1, 2, 4, 5, 3, 6};
  }
  sections.push_back({kSymbolList, 0, encoder.symbol_list()});
  const bool has_attributes = (profile.flags & (kContexts | kPreInlined)) != 0;
  sections.push_back({kMetadata,
                      ((profile.flags & kProbes) != 0 ? kMetadataHasChecksums : 0) |
                          (has_attributes ? kMetadataHasAttributes : 0),
                      encoder.metadata(has_attributes)});

  if (options.compress) std::ranges::for_each(sections, compress);
  return assemble(sections, file_order);
}

std::string encode_binary(const Profile& profile, const names::Pool& pool) {
  const BinaryEncoder encoder(profile, pool, false);
  std::string file(io::kBinaryMagic);
  io::append_uleb(file, kVersion);
  return file + encoder.summary(/*by_leaf=*/false) + encoder.name_table(false) +
         encoder.functions([](const Function&) { return true; }).bodies;
}

}  // namespace profpipe::sample
