#include "instr/text/writer.h"

#include <llvm/Support/raw_ostream.h>

#include "instr/text/format.h"
#include "support/text.h"

namespace profpipe::instr {
namespace {

using namespace text;

constexpr std::array<std::string_view, 3> kValueKindNames = {"IPVK_IndirectCallTarget",
                                                             "IPVK_MemOPSize", "IPVK_VTableTarget"};

bool fits_a_line(std::string_view name) {
  return name == trim(name) && name.find_first_of(std::string_view("\n\0", 2)) == name.npos &&
         !name.starts_with('#') && !name.starts_with(':') && !name.starts_with('$') &&
         !parse_number(name);
}

class Writer {
 public:
  Writer(const Profile& profile, const names::Pool& pool) : profile_(profile), pool_(pool) {}

  void write(io::Output& output) {
    Flags unwritten = profile_.metadata.flags();
    for (const Directive& directive : kDirectives) {
      if ((unwritten & directive.flags) != directive.flags) continue;
      out_ << "# " << directive.comment << "\n" << directive.text << "\n";
      unwritten &= ~directive.flags;
    }
    if ((unwritten & kTemporal) != 0) write_traces();
    for (const Record& record : profile_.records) {
      write_record(record);
      if (text_.size() >= io::kWriteSize) output.write(std::exchange(text_, ""));
    }
    output.write(text_);
  }

 private:
  std::string_view name_of(uint64_t guid, bool is_vtable) const {
    const Name name = pool_.find(guid);
    if (name == Name::kNone || (is_vtable && !profile_.metadata.vtables.contains(name)))
      return kExternalSymbol;
    return fits_a_line(pool_.text(name)) ? pool_.text(name) : kExternalSymbol;
  }

  void write_traces() {
    const Metadata& metadata = profile_.metadata;
    out_ << kTracesDirective << "\n# Num Temporal Profile Traces:\n"
         << metadata.traces.size() << "\n# Temporal Profile Trace Stream Size:\n"
         << metadata.traced_runs << "\n";
    for (const Trace& trace : metadata.traces) {
      out_ << "# Weight:\n" << trace.weight << "\n";
      for (const uint64_t guid : trace.functions) {
        const std::string_view name = name_of(guid, false);
        out_ << (name == kExternalSymbol ? "" : name) << ",";
      }
      out_ << "\n";
    }
    out_ << "\n";
  }

  void write_record(const Record& record) {
    out_ << pool_.text(record.name) << "\n# Func Hash:\n"
         << record.hash << "\n# Num Counters:\n"
         << record.counters.size() << "\n# Counter Values:\n";
    for (size_t i = 0; i < record.counters.size(); ++i) out_ << record.stored_counter(i) << "\n";
    if (!record.bitmap.empty()) {
      out_ << "# Num Bitmap Bytes:\n$" << record.bitmap.size() << "\n# Bitmap Byte Values:\n";
      for (const uint8_t byte : record.bitmap) (out_ << "0x").write_hex(byte) << "\n";
      out_ << "\n";
    }
    const auto kinds =
        std::ranges::count_if(record.sites, [](uint32_t sites) { return sites > 0; });
    if (kinds > 0) out_ << "# Num Value Kinds:\n" << kinds << "\n";
    for (const ValueKind kind : kValueKinds) {
      if (record.sites[kind] == 0) continue;
      out_ << "# ValueKind = " << kValueKindNames[kind] << ":\n"
           << unsigned{kind} << "\n# NumValueSites:\n"
           << record.sites[kind] << "\n";
      for_each_site(record, kind, [&](auto site) { write_site(storable(site)); });
    }
    out_ << "\n";
  }

  void write_site(std::span<const ValueCount> site) {
    out_ << site.size() << "\n";
    for (const ValueCount& value : site) {
      if (value.kind == kMemOpSize) {
        out_ << value.value;
      } else {
        out_ << name_of(value.value, value.kind == kVtable);
      }
      out_ << ":" << value.count << "\n";
    }
  }

  const Profile& profile_;
  const names::Pool& pool_;
  std::string text_;
  llvm::raw_string_ostream out_{text_};
};

}  // namespace

void write_text(const Profile& profile, const names::Pool& pool, io::Output& output,
                const Warn& warn) {
  for (const Record& record : profile.records) {
    if (!fits_a_line(pool.text(record.name))) {
      throw Error("the text format cannot hold the name ", excerpt(pool.text(record.name)),
                  "; write an indexed profile");
    }
  }
  if ((profile.metadata.flags() & kEntryOnly) != 0)
    warn("text cannot mark a profile as counting only entries, so clang would misread it");
  Writer(profile, pool).write(output);
}

}  // namespace profpipe::instr
