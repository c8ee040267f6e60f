#include "sample/binary/reader.h"

#include <algorithm>

#include "io/bytes.h"
#include "io/format.h"
#include "sample/binary/decoder.h"
#include "sample/binary/extbinary.h"

namespace profpipe::sample {
namespace {

using namespace extbinary;
using NameEncoding = BinaryDecoder::NameEncoding;

struct SectionType {
  uint64_t type;
  std::string_view name;
  uint64_t known_flags;  // The type-specific flags that this reader understands.
};

constexpr std::array kSectionTypes = std::to_array<SectionType>({
    {kSummary, "summary", section_flag(6) - section_flag(0)},
    {kNames, "name table", kNamesAreMd5 | kNamesAreFixedLength | kNamesHaveUniqSuffix},
    {kContextTable, "context table", 0},
    {kMetadata, "metadata", kMetadataHasChecksums | kMetadataHasAttributes},
    {kFunctions, "function", 0},
    {kSymbolList, "symbol list", 0},
});

struct Section {
  uint64_t type;
  uint64_t flags;
  uint64_t offset;
  std::string_view stored;
  std::string description;
};

void read_version(io::ByteReader& in) {
  in.bytes(io::kExtbinaryMagic.size());
  if (const uint64_t version = in.uleb(); version != kVersion) {
    in.fail(
        "expected format version ", kVersion, ", found ", version,
        version > kVersion ? "; it is from an LLVM newer than 22" : "; it is from a very old LLVM",
        ", so convert it with that release's llvm-profdata merge --sample --text");
  }
}

/// Skips a summary, which is computed anew on writing, and returns its number of functions.
uint64_t read_summary(io::ByteReader& in) {
  for (int field = 0; field < 4; ++field) in.uleb();
  const uint64_t functions = in.uleb();
  for (size_t left = 3 * in.length(); left > 0; --left) in.uleb();
  return functions;
}

/// Returns the sections of known types, after checking that all sections lie within the file.
std::vector<Section> read_section_table(std::string_view file, const std::string& name) {
  io::ByteReader in(file, name + ": header");
  read_version(in);
  std::vector<Section> sections;
  uint64_t end = 0;
  for (uint64_t left = in.u64(); left > 0; --left) {
    const uint64_t type = in.u64();
    const uint64_t flags = in.u64();
    const uint64_t offset = in.u64();
    const uint64_t size = in.u64();
    const auto* known = std::ranges::find(kSectionTypes, type, &SectionType::type);
    const bool is_known = known != kSectionTypes.end();
    std::string description = is_known ? concat(name, ": ", known->name, " section")
                                       : concat(name, ": section of type ", type);
    if (offset > file.size() || size > file.size() - offset) {
      throw Error(description, ": expected ", counted(size, "byte"), " at byte ", offset,
                  ", found a file of only ", file.size(), "; is it cut short?");
    }
    end = std::max(end, offset + size);
    if (!is_known) continue;
    if (const uint64_t unknown = flags & ~(known->known_flags | kCompressed | kFlat);
        unknown != 0 && size > 0) {
      throw Error(description, ": unknown flags 0x", std::hex, unknown,
                  "; is it from an LLVM newer than 22?");
    }
    sections.push_back({type, flags, offset, file.substr(offset, size), std::move(description)});
  }
  if (end > 0 && end < file.size()) {
    throw Error(
        name, ": byte ", end, ": expected the end of the file after the last section, found ",
        counted(file.size() - end, "more byte"), "; extbinary files cannot be joined with cat");
  }
  return sections;
}

uint64_t flags_of(const std::vector<Section>& sections, uint64_t type) {
  const auto found = std::ranges::find(sections, type, &Section::type);
  return found == sections.end() ? 0 : found->flags;
}

/// Calls `read` on each section of the given type. `read` must consume the whole section.
void for_each_section(const std::vector<Section>& sections, uint64_t type,
                      const std::function<void(io::ByteReader&)>& read) {
  for (const Section& section : sections) {
    if (section.type != type || section.stored.empty()) continue;
    io::ByteReader in(section.stored, section.description, section.offset);
    std::string inflated;
    if ((section.flags & kCompressed) != 0) {
      const uint64_t size = in.uleb();
      inflated = io::zlib_decompress(in.bytes(in.uleb()), size, section.description);
      in = io::ByteReader(inflated, section.description + ", uncompressed");
    }
    read(in);
    if (!in.at_end())
      in.fail("expected the end of the section, found ", counted(in.remaining(), "more byte"));
  }
}

NameEncoding name_encoding(uint64_t flags) {
  if ((flags & kNamesAreFixedLength) != 0) return NameEncoding::kMd5Fixed;
  return (flags & kNamesAreMd5) != 0 ? NameEncoding::kMd5Uleb : NameEncoding::kText;
}

}  // namespace

void read_extbinary(std::string_view file, const std::string& name, names::Interner& names,
                    Sink& sink) {
  const std::vector<Section> sections = read_section_table(file, name);
  if (std::ranges::count(sections, kFunctions, &Section::type) == 0) {
    throw Error(name, ": header: expected a function section, found none");
  }
  const uint64_t summary = flags_of(sections, kSummary);
  const uint64_t metadata = flags_of(sections, kMetadata);
  Flags flags = (metadata & kMetadataHasChecksums) != 0 ? kProbes : 0;
  for (const SummaryFlag flag : kSummaryFlags) {
    if ((summary & flag.theirs) != 0) flags |= flag.ours;
  }
  const uint64_t name_flags = flags_of(sections, kNames);
  const NameEncoding encoding = name_encoding(name_flags);
  if (encoding != NameEncoding::kText && (name_flags & kNamesHaveUniqSuffix) != 0)
    flags |= kUniqueNames;

  BinaryDecoder decoder(names, flags, (summary & kSummaryHasVtables) != 0);
  for_each_section(sections, kSummary, read_summary);
  for_each_section(sections, kNames, [&](io::ByteReader& in) { decoder.read_names(in, encoding); });
  for_each_section(sections, kContextTable, [&](io::ByteReader& in) { decoder.read_contexts(in); });
  for_each_section(sections, kMetadata, [&](io::ByteReader& in) {
    decoder.read_metadata(in, (metadata & kMetadataHasAttributes) != 0);
  });
  for_each_section(sections, kFunctions,
                   [&](io::ByteReader& in) { decoder.read_functions(in, sink); });
  for_each_section(sections, kSymbolList, [&](io::ByteReader& in) {
    while (!in.at_end()) {
      if (const std::string_view symbol = in.c_string(); !symbol.empty())
        sink.add_symbol(names.intern(symbol));
    }
  });
}

void read_binary(std::string_view file, const std::string& name, names::Interner& names, Sink& sink,
                 Flags flags) {
  io::ByteReader in(file, name);
  read_version(in);
  const uint64_t expected = read_summary(in);
  BinaryDecoder decoder(names, flags, /*has_vtables=*/false);
  decoder.read_names(in, NameEncoding::kText);
  if (const uint64_t found = decoder.read_functions(in, sink); found < expected) {
    in.fail("expected ", counted(expected, "function"), ", found ", found,
            "; is the file cut short?");
  }
}

}  // namespace profpipe::sample
