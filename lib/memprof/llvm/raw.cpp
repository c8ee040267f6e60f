#include "memprof/llvm/raw.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/ProfileData/MemProf.h>

#include <algorithm>
#include <llvm/ProfileData/MemProfData.inc>
#include <set>

#include "io/bytes.h"
#include "names/guid.h"
#include "support/llvm/guard.h"

namespace profpipe::memprof {
namespace {

namespace llvm_memprof = llvm::memprof;

constexpr uint64_t kSmallestPage = 4096;

struct Segment {
  uint64_t start;
  uint64_t end;
  std::string build_id;
};

struct RawLayout {
  std::vector<Segment> segments;
  std::set<uint64_t> addresses;
};

void read_segments(io::ByteReader section, RawLayout& layout) {
  layout.segments.clear();
  for (uint64_t left = section.u64(); left > 0; --left) {
    const uint64_t start = section.u64();
    const uint64_t end = section.u64();
    section.u64();  // Skip the file offset.
    const uint64_t size = section.u64();
    if (size > MEMPROF_BUILDID_MAX_SIZE)
      section.fail("expected a build ID, found ", size, " bytes");
    const std::string_view id = section.bytes(MEMPROF_BUILDID_MAX_SIZE).substr(0, size);
    layout.segments.push_back({start, end, llvm::toHex(id, /*LowerCase=*/true)});
  }
}

void skip_blocks(io::ByteReader section, uint64_t version) {
  for (uint64_t left = section.u64(); left > 0; --left) {
    section.u64();  // Skip the stack id.
    constexpr size_t kHistogramAt = offsetof(llvm_memprof::MemInfoBlock, AccessHistogramSize);
    const std::string_view block =
        section.bytes(version == 3 ? kHistogramAt : sizeof(llvm_memprof::MemInfoBlock));
    if (version == 3) continue;
    const uint64_t histogram = llvm::support::endian::read32le(block.data() + kHistogramAt);
    section.bytes(histogram * (version == 4 ? sizeof(uint64_t) : sizeof(uint16_t)));
  }
}

void read_stacks(io::ByteReader section, RawLayout& layout) {
  for (uint64_t left = section.u64(); left > 0; --left) {
    section.u64();  // Skip the stack id.
    for (uint64_t frames = section.u64(); frames > 0; --frames)
      layout.addresses.insert(section.u64());
  }
}

/// A process that dumps its profile several times appends to one file.
RawLayout read_layout(std::string_view bytes, const std::string& name) {
  RawLayout layout;
  for (size_t start = 0; start < bytes.size();) {
    io::ByteReader header(bytes.substr(start), name, start);
    if (header.u64() != MEMPROF_RAW_MAGIC_64) header.fail("expected the start of another dump");
    const uint64_t version = header.u64();
    if (version < 3 || version > MEMPROF_RAW_VERSION)
      header.fail("expected version 3 to ", MEMPROF_RAW_VERSION, ", found ", version);
    const uint64_t size = header.u64();
    if (size < sizeof(llvm_memprof::Header) || size > bytes.size() - start)
      header.fail("cut short: expected a dump of ", size, " bytes, found ", bytes.size() - start);
    const auto section = [&] {
      const uint64_t offset = std::min(header.u64(), size);
      return io::ByteReader(bytes.substr(start + offset, size - offset), name, start + offset);
    };
    read_segments(section(), layout);
    skip_blocks(section(), version);
    read_stacks(section(), layout);
    start += size;
  }
  return layout;
}

uint64_t text_address(const llvm::object::ELF64LEObjectFile& file, const std::string& binary) {
  for (const auto& header : value_of(file.getELFFile().program_headers(), binary)) {
    if (header.p_type == llvm::ELF::PT_LOAD && (header.p_flags & llvm::ELF::PF_X) != 0)
      return header.p_vaddr;
  }
  throw Error(binary, ": expected a linked program, found no executable segment");
}

/// Interns the prefix of `name` that hashes to `guid`. LLVM computes a GUID without the suffixes
/// that linking or function splitting adds.
void learn_name(std::string_view name, uint64_t guid, names::Pool& pool) {
  for (size_t end = name.size(); end != std::string_view::npos; end = name.rfind('.')) {
    name = name.substr(0, end);
    if (names::guid_of(name) == guid) pool.intern(name);
  }
}

}  // namespace

SourceLines symbolize_raw(std::string_view bytes, const std::string& name,
                          const std::string& binary, names::Pool& pool) {
  const RawLayout layout = read_layout(bytes, name);
  if (layout.segments.empty()) throw Error(name, ": expected a list of segments, found none");
  const std::string& wanted = layout.segments.front().build_id;
  if (wanted.empty() && binary.empty())
    throw Error(name, ": the program has no build ID; link with --build-id, and profile again");
  if (binary.empty())
    throw Error(name, ": a raw profile needs --binary, the program with build ID ", wanted);

  const auto owner = value_of(llvm::object::ObjectFile::createObjectFile(binary), binary);
  const auto* file = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(owner.getBinary());
  if (file == nullptr) throw Error(binary, ": expected a 64-bit ELF program");
  const std::string id = llvm::toHex(llvm::object::getBuildID(file), /*LowerCase=*/true);
  const auto segment = std::ranges::find(layout.segments, id, &Segment::build_id);
  if (id.empty() || segment == layout.segments.end()) {
    throw Error(name, ": ", binary, " is the wrong binary: expected build ID ",
                wanted.empty() ? "none" : wanted, ", found ",
                id.empty() ? "none; link with --build-id" : id);
  }

  const uint64_t load_bias = text_address(*file, binary) - segment->start;
  // Programs are loaded at page boundaries. A misaligned bias means that the segments do not
  // correspond, and LLVM would symbolize the wrong functions.
  if (load_bias % kSmallestPage != 0) {
    throw Error(
        name, ": its code does not start where that of ", binary,
        " does; link with GNU ld's -z noseparate-code or lld's --no-rosegment, and profile again");
  }
  const std::unique_ptr<llvm::DWARFContext> dwarf = llvm::DWARFContext::create(*file);
  const llvm::DILineInfoSpecifier wanted_info(
      llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, llvm::DINameKind::LinkageName);
  SourceLines source_lines;
  for (const uint64_t address : layout.addresses) {
    if (address <= segment->start || address > segment->end) continue;
    const llvm::DIInliningInfo frames =
        dwarf->getInliningInfoForAddress({address + load_bias}, wanted_info);
    for (uint32_t i = 0; i < frames.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& frame = frames.getFrame(i);
      if (frame.FileName == llvm::DILineInfo::BadString) continue;
      const uint64_t guid = llvm_memprof::getGUID(frame.FunctionName);
      learn_name(frame.FunctionName, guid, pool);
      source_lines.try_emplace({guid, frame.Line - frame.StartLine, frame.Column},
                               SourceLine{frame.FileName, frame.Line});
    }
  }
  if (source_lines.empty()) {
    throw Error(binary, ": no line tables for the addresses in ", name,
                "; its own code allocates nothing, or it was stripped or built without -gmlt");
  }
  return source_lines;
}

}  // namespace profpipe::memprof
