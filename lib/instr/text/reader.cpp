#include "instr/text/reader.h"

#include <llvm/ADT/StringExtras.h>

#include "instr/text/format.h"
#include "io/lines.h"
#include "support/text.h"

namespace profpipe::instr {
namespace {

using namespace text;

class Reader {
 public:
  Reader(io::Input& input, const kind::Source& source) : lines_(input), source_(source) {}

  Metadata read(const RecordVisitor& visit) {
    advance();
    while (line_.starts_with(':')) read_directive();
    metadata_.note_flags(record_.flags, kind::kNowhere);
    while (!line_.empty()) {
      read_record();
      metadata_.note_flags(record_.flags, record_.origin);
      visit(record_);
    }
    return std::move(metadata_);
  }

 private:
  /// Goes to the next line that is neither blank nor a comment. At the end, line_ is empty.
  void advance() {
    for (std::string_view line; lines_.next(line);) {
      if (is_digit(line.back()))
        source_.warn(lines_.location() +
                     ": the last line has no line break, so it may be cut short");
      if (lines_.number() == 1) consume(line, kByteOrderMark);
      line_ = trim(line);
      if (!line_.empty() && !line_.starts_with('#')) return;
    }
    line_ = {};
  }

  [[noreturn]] void fail(std::string_view expected) const {
    lines_.fail("expected ", expected, ", found ",
                line_.empty() ? "the end of the file" : excerpt(line_));
  }

  /// A radix of 0 takes a prefix such as 0x, as LLVM does for some of the numbers.
  uint64_t parse(llvm::StringRef text, std::string_view what, unsigned radix = 10) const {
    uint64_t number = 0;
    if (text.trim().getAsInteger(radix, number)) fail(what);
    return number;
  }

  uint64_t take_number(std::string_view what, uint64_t least = 0, uint64_t most = UINT64_MAX,
                       unsigned radix = 10) {
    const uint64_t number = parse(line_, what, radix);
    if (number < least || number > most) fail(what);
    advance();
    return number;
  }

  void read_directive() {
    const llvm::StringRef word = line_;
    if (word.equals_insensitive(kTracesDirective)) return read_traces();
    const auto* known = std::ranges::find_if(
        kDirectives, [&](const Directive& one) { return word.equals_insensitive(one.text); });
    if (known != kDirectives.end()) {
      record_.flags |= known->flags;
    } else if (word.equals_insensitive(":not_entry_first")) {
      record_.flags &= ~kEntryFirst;
    } else if (!word.equals_insensitive(":fe")) {
      fail("a directive such as :ir or :fe");
    }
    advance();
  }

  void read_traces() {
    record_.flags |= kTemporal;
    advance();
    uint64_t left = take_number("the number of traces");
    metadata_.traced_runs = take_number("the number of traced runs");
    for (; left > 0; --left, advance()) {
      Trace& trace = metadata_.traces.emplace_back();
      trace.weight = take_number("a trace's weight");
      if (line_.empty()) fail("a trace");
      for (const llvm::StringRef name : llvm::split(line_, ',')) {
        if (!name.trim().empty()) trace.functions.push_back(source_.names.entry(name.trim()).guid);
      }
    }
  }

  void read_record() {
    // Otherwise the directive of a second file would be taken for the name of a function.
    if (line_.starts_with(':')) fail("a function's name; give the files one by one");
    record_.name = source_.names.intern(line_);
    record_.origin = kind::origin_of(source_.index, lines_.number());
    advance();
    record_.hash = take_number("a function's hash", 0, UINT64_MAX, 0);
    record_.counters.clear();
    for (uint64_t left = take_number("the number of counters, from 1", 1); left > 0; --left)
      record_.counters.push_back(take_number("a counter"));
    record_.take_mark();

    record_.bitmap.clear();
    if (consume(line_, "$")) {
      for (uint64_t left = take_number("the number of bitmap bytes"); left > 0; --left)
        record_.bitmap.push_back(take_number("a bitmap byte", 0, UINT8_MAX, 0));
    }

    record_.sites = {};
    record_.values.clear();
    if (!parse_number(line_)) return;
    for (uint64_t left = take_number("the number of value kinds", 1, kValueKinds.size()); left > 0;
         --left)
      read_sites();
  }

  void read_sites() {
    const uint64_t number = parse(line_, "a value kind");
    if (number >= kValueKinds.size() || record_.sites[number] != 0)
      fail("a value kind from 0 to 2 that the function does not have yet");
    const ValueKind kind = kValueKinds[number];
    advance();
    record_.sites[kind] = take_number("the number of value sites", 0, UINT32_MAX);
    for (uint32_t site = 0; site < record_.sites[kind]; ++site) {
      for (uint64_t left = take_number("the number of a site's values"); left > 0; --left) {
        const auto [value, count] = llvm::StringRef(line_).rsplit(':');
        if (value.empty()) fail("VALUE:COUNT");
        record_.values.push_back({kind, site, value_of(kind, value), parse(count, "VALUE:COUNT")});
        advance();
      }
    }
  }

  uint64_t value_of(ValueKind kind, std::string_view text) {
    if (kind == kMemOpSize) return parse(text, "SIZE:COUNT");
    if (text == kExternalSymbol) return 0;
    const names::Pool::Entry entry = source_.names.entry(text);
    if (kind == kVtable) metadata_.vtables.insert(entry.name);
    return entry.guid;
  }

  io::LineReader lines_;
  const kind::Source& source_;
  std::string_view line_;
  Record record_;
  Metadata metadata_;
};

}  // namespace

Metadata read_text(io::Input& input, const kind::Source& source, const RecordVisitor& visit) {
  return Reader(input, source).read(visit);
}

}  // namespace profpipe::instr
