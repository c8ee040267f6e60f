#include "instr/llvm/correlation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/ProfileData/InstrProfCorrelator.h>

#include <unordered_set>

#include "instr/binary/sections.h"
#include "support/llvm/guard.h"

namespace profpipe::instr {
namespace {

namespace object = llvm::object;

class Program {
 public:
  explicit Program(const std::string& path)
      : path_(path),
        name_(printable(path)),
        file_(value_of(object::ObjectFile::createObjectFile(path), name_)) {}

  const std::string& name() const { return name_; }

  std::string build_id() const {
    return llvm::toStringRef(object::getBuildID(file_.getBinary())).str();
  }

  std::optional<object::SectionRef> section(llvm::InstrProfSectKind kind) const {
    const object::ObjectFile& file = *file_.getBinary();
    const std::string name =
        llvm::getInstrProfSectionName(kind, file.getTripleObjectFormat(), /*AddSegmentInfo=*/false);
    for (const object::SectionRef& section : file.sections()) {
      if (value_of(section.getName(), name_) == name) return section;
    }
    return std::nullopt;
  }

  /// For -profile-correlate=binary. We decode the records ourselves, since LLVM knows only its own
  /// version of them and leaves out their bitmaps.
  Correlation from_sections(const raw::Encoding& encoding, uint64_t counters) const {
    const auto records = section(llvm::IPSK_covdata);
    const auto names = section(llvm::IPSK_covname);
    const auto bitmaps = section(llvm::IPSK_bitmap);
    if (!records || !names) throw Error(name_, " lacks the section with the names of its counters");
    std::vector<raw::Function> functions =
        decode_functions(value_of(records->getContents(), name_), encoding,
                         {counters, bitmaps ? bitmaps->getAddress() : 0, /*is_relative=*/false});
    // The linker keeps the record of each copy of an inline function, and one set of counters.
    std::unordered_set<uint64_t> seen;
    std::erase_if(functions, [&](const raw::Function& function) {
      return counters + function.counter_offset == 0 ||
             !seen.insert(function.counter_offset).second;
    });
    for (raw::Function& function : functions) function.sites = {};  // No values are written.
    return {name_, std::move(functions), value_of(names->getContents(), name_).str()};
  }

  /// For -profile-correlate=debug-info. LLVM builds records of its own version from the DWARF.
  Correlation from_debug_info(raw::Encoding encoding) const {
    using llvm::InstrProfCorrelator;
    const auto correlator =
        value_of(InstrProfCorrelator::get(path_, InstrProfCorrelator::DEBUG_INFO), name_);
    if (llvm::Error error = correlator->correlateProfileData(/*MaxWarnings=*/5))
      throw Error(name_, ": ", printable(llvm::toString(std::move(error))),
                  "; give the unstripped program");
    const bool is_64_bit = correlator->getKind() == InstrProfCorrelator::CK_64Bit;
    encoding.version = llvm::RawInstrProf::Version;
    encoding.pointer_size = is_64_bit ? 8 : 4;
    const std::string_view records =
        is_64_bit ? records_of<uint64_t>(*correlator) : records_of<uint32_t>(*correlator);
    return {name_,
            decode_functions(records, encoding, {0, 0, /*is_relative=*/false}),
            {correlator->getNamesPointer(), correlator->getNamesSize()}};
  }

 private:
  template <typename Pointer>
  static std::string_view records_of(const llvm::InstrProfCorrelator& correlator) {
    const auto& typed = static_cast<const llvm::InstrProfCorrelatorImpl<Pointer>&>(correlator);
    return {reinterpret_cast<const char*>(typed.getDataPointer()),
            typed.getDataSize() * sizeof *typed.getDataPointer()};
  }

  std::string path_;
  std::string name_;
  object::OwningBinary<object::ObjectFile> file_;
};

std::string spelled(std::string_view build_id) {
  return build_id.empty() ? "no build id" : "build id " + llvm::toHex(build_id, /*LowerCase=*/true);
}

}  // namespace

Correlation correlate_with_object(const std::vector<std::string>& programs, const File& file,
                                  const raw::Sections& sections) {
  const raw::Encoding& encoding = sections.encoding;
  const std::set<std::string> ids = read_binary_ids(file, sections.binary_ids, encoding.order);
  std::optional<Correlation> found;
  std::vector<std::string> mismatches;
  for (const std::string& path : programs) {
    guarded(printable(path), [&] {
      const Program program(path);
      const auto counters = program.section(llvm::IPSK_cnts);
      const std::string id = program.build_id();
      if (ids.empty() ? !id.empty() && programs.size() > 1 : !ids.contains(id)) {
        mismatches.push_back(concat(program.name(), " has ", spelled(id)));
      } else if (!counters || counters->getSize() != sections.counters.size()) {
        mismatches.push_back(concat(program.name(), " has ", counters ? counters->getSize() : 0,
                                    " bytes of counters and not ", sections.counters.size()));
      } else if (!program.section(llvm::IPSK_covdata)) {
        // The file's flag does not tell, because only IR instrumentation sets it.
        found = program.from_debug_info(encoding);
      } else {
        found = program.from_sections(encoding, counters->getAddress());
      }
    });
    if (found) return std::move(*found);
  }
  throw Error(file.name, ": it comes from a program with ",
              spelled(ids.empty() ? "" : *ids.begin()), ", but ", llvm::join(mismatches, ", and "));
}

}  // namespace profpipe::instr
