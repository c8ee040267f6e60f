#include "memprof/llvm/symbolizer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ELFObjectFile.h>

#include <algorithm>

#include "names/guid.h"
#include "support/llvm/guard.h"

namespace profpipe::memprof {
namespace {

using llvm::object::SectionedAddress;
using FramesByAddress = std::map<uint64_t, llvm::DIInliningInfo>;

constexpr uint64_t kSmallestPage = 4096;

/// Presents the addresses of a whole process to LLVM's reader as if they were in one binary.
class Process : public llvm::symbolize::SymbolizableModule {
 public:
  explicit Process(FramesByAddress frames) : frames_(std::move(frames)) {
    unknown_.addFrame(llvm::DILineInfo());
  }

  llvm::DIInliningInfo symbolizeInlinedCode(SectionedAddress address, llvm::DILineInfoSpecifier,
                                            bool) const override {
    const auto found = frames_.find(address.Address);
    return found == frames_.end() || found->second.getNumberOfFrames() == 0 ? unknown_
                                                                            : found->second;
  }

  // The reader calls none of the rest.
  llvm::DILineInfo symbolizeCode(SectionedAddress, llvm::DILineInfoSpecifier, bool) const override {
    return {};
  }
  llvm::DIGlobal symbolizeData(SectionedAddress) const override { return {}; }
  std::vector<llvm::DILocal> symbolizeFrame(SectionedAddress) const override { return {}; }
  std::vector<SectionedAddress> findSymbol(llvm::StringRef, uint64_t) const override { return {}; }
  bool isWin32Module() const override { return false; }
  uint64_t getModulePreferredBase() const override { return 0; }

 private:
  FramesByAddress frames_;
  llvm::DIInliningInfo unknown_;
};

/// Interns the prefix of `name` that hashes to `guid`. LLVM computes a GUID without the suffixes
/// that linking or function splitting adds.
void learn_name(std::string_view name, uint64_t guid, names::Pool& pool) {
  for (size_t end = name.size(); end != std::string_view::npos; end = name.rfind('.')) {
    name = name.substr(0, end);
    if (names::guid_of(name) == guid) pool.intern(name);
  }
}

SourceLines source_lines_of(const FramesByAddress& frames_by_address, names::Pool& pool) {
  SourceLines source_lines;
  for (const auto& [address, frames] : frames_by_address) {
    for (uint32_t i = 0; i < frames.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& frame = frames.getFrame(i);
      if (frame.FileName == llvm::DILineInfo::BadString) continue;
      const uint64_t guid = llvm::memprof::getGUID(frame.FunctionName);
      learn_name(frame.FunctionName, guid, pool);
      source_lines.try_emplace({guid, frame.Line - frame.StartLine, frame.Column},
                               SourceLine{frame.FileName, frame.Line});
    }
  }
  return source_lines;
}

}  // namespace

/// A program or shared library, with its debug information.
class Symbolizer::Binary {
 public:
  explicit Binary(const std::string& path)
      : path_(path), owner_(value_of(llvm::object::ObjectFile::createObjectFile(path), path)) {
    file_ = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(owner_.getBinary());
    if (file_ == nullptr) throw Error(path, ": expected a 64-bit ELF program");
    build_id_ = llvm::toHex(llvm::object::getBuildID(file_), /*LowerCase=*/true);
    dwarf_ = llvm::DWARFContext::create(*file_);
  }

  const std::string& path() const { return path_; }
  const std::string& build_id() const { return build_id_; }
  bool is_used() const { return is_used_; }
  bool has_line_tables() const { return dwarf_->getNumCompileUnits() > 0; }

  /// Adds the frames of the profile's addresses that lie in `segment`.
  void look_up(const RawProfile& profile, const Segment& segment, const std::string& name,
               FramesByAddress& frames) {
    is_used_ = true;
    const uint64_t load_bias = text_address() - segment.start;
    // Programs are loaded at page boundaries. A misaligned bias means that the segments do not
    // correspond, and the wrong functions would be found.
    if (load_bias % kSmallestPage != 0) {
      throw Error(name, ": its code does not start where that of ", path_,
                  " does; link with GNU ld's -z noseparate-code or lld's --no-rosegment, and "
                  "profile again");
    }
    const llvm::DILineInfoSpecifier wanted(
        llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
        llvm::DINameKind::LinkageName);
    for (const auto& [id, stack] : profile.stacks) {
      for (const uint64_t address : stack) {
        if (address > segment.start && address <= segment.end && !frames.contains(address))
          frames.emplace(address, dwarf_->getInliningInfoForAddress({address + load_bias}, wanted));
      }
    }
  }

 private:
  uint64_t text_address() const {
    std::vector<uint64_t> addresses;
    for (const auto& header : value_of(file_->getELFFile().program_headers(), path_)) {
      if (header.p_type == llvm::ELF::PT_LOAD && (header.p_flags & llvm::ELF::PF_X) != 0)
        addresses.push_back(header.p_vaddr);
    }
    if (addresses.size() != 1) {
      throw Error(path_, ": expected a linked program with one executable segment, found ",
                  addresses.size());
    }
    return addresses.front();
  }

  std::string path_;
  llvm::object::OwningBinary<llvm::object::ObjectFile> owner_;
  const llvm::object::ELF64LEObjectFile* file_;
  std::string build_id_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  bool is_used_ = false;
};

Symbolizer::Symbolizer(const std::vector<std::string>& paths, const Warn& warn)
    : paths_(paths), warn_(warn) {}

Symbolizer::~Symbolizer() = default;

std::vector<std::pair<Symbolizer::Binary*, const Segment*>> Symbolizer::binaries_of(
    const RawProfile& profile, const std::string& name) {
  const std::string& wanted = profile.segments.front().build_id;
  if (wanted.empty() && paths_.empty())
    throw Error(name, ": the program has no build ID; link with --build-id, and profile again");
  if (paths_.empty())
    throw Error(name, ": a raw profile needs --binary, the program with build ID ", wanted);
  while (binaries_.size() < paths_.size())
    binaries_.push_back(std::make_unique<Binary>(paths_[binaries_.size()]));

  std::vector<std::pair<Binary*, const Segment*>> found;
  bool has_program = false;
  for (const std::unique_ptr<Binary>& binary : binaries_) {
    const auto segment =
        std::ranges::find(profile.segments, binary->build_id(), &Segment::build_id);
    if (binary->build_id().empty() || segment == profile.segments.end()) continue;
    found.emplace_back(binary.get(), &*segment);
    has_program |= segment == profile.segments.begin();
  }
  const std::string expected = wanted.empty() ? "none" : wanted;
  if (found.empty() && binaries_.size() == 1) {
    const std::string& id = binaries_.front()->build_id();
    throw Error(name, ": ", paths_.front(), " is the wrong binary: expected build ID ", expected,
                ", found ", id.empty() ? "none; link with --build-id" : id);
  }
  if (found.empty()) throw Error(name, ": no --binary has its program's build ID, ", expected);
  if (!has_program) {
    warn_(concat(name, ": no --binary has its program's build ID, ", expected,
                 ", so the program's frames are left out"));
  }
  // A stripped file and its separate debug information have one build ID. The first one is used.
  std::ranges::stable_partition(found,
                                [](const auto& one) { return one.first->has_line_tables(); });
  return found;
}

SymbolizedProfile Symbolizer::symbolize(RawProfile profile, const std::string& name,
                                        names::Pool& pool) {
  const auto binaries = binaries_of(profile, name);
  FramesByAddress frames;
  std::vector<const Binary*> stripped;
  for (const auto& [binary, segment] : binaries) {
    const size_t known = frames.size();
    binary->look_up(profile, *segment, name, frames);
    if (frames.size() > known && !binary->has_line_tables()) stripped.push_back(binary);
  }
  SymbolizedProfile result{{}, source_lines_of(frames, pool)};
  if (result.source_lines.empty()) {
    throw Error(binaries.front().first->path(), ": no line tables for the addresses in ", name,
                "; its own code allocates nothing, or it was stripped or built without -gmlt");
  }
  for (const Binary* binary : stripped)
    warn_(concat(binary->path(), ": no line tables, so its frames in ", name, " are left out"));

  llvm::SmallVector<llvm::memprof::SegmentEntry> no_segments;
  llvm::memprof::RawMemProfReader reader(std::make_unique<Process>(std::move(frames)), no_segments,
                                         profile.blocks, profile.stacks);
  for (const auto& [guid, record] : reader) result.records.push_back({guid, record});
  return result;
}

void Symbolizer::finish() const {
  for (const std::unique_ptr<Binary>& binary : binaries_) {
    if (!binary->is_used())
      warn_(binary->path() + ": no raw MemProf profile has its build ID; was it rebuilt?");
  }
}

}  // namespace profpipe::memprof
