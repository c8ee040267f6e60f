#include "io/format.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace profpipe::io {
namespace {

struct Known {
  Format format;
  std::string_view magic;  // Empty for text formats.
  std::string_view description;
  std::string_view advice;
};

constexpr std::string_view kIngest = "pipe it through ingest";
constexpr std::string_view kSymbols = "pipe it through symbols";

constexpr std::array kKnown = std::to_array<Known>({
    {Format::kStream, "", "a stream", ""},
    {Format::kSampleText, "", "a text sample profile", kIngest},
    {Format::kSampleExtbinary, kExtbinaryMagic, "an extbinary sample profile", kIngest},
    {Format::kSampleBinary, kBinaryMagic, "a binary sample profile", kIngest},
    {Format::kSampleGcc, "adcg", "a GCC sample profile", kIngest},
    {Format::kRemarkBitstream, "RMRK", "bitstream remarks", kIngest},
    {Format::kRemarkYaml, "", "YAML remarks", kIngest},
    {Format::kMemProfYaml, "", "a MemProf profile in YAML", kIngest},
    {Format::kContextualYaml, "", "a contextual profile in YAML", kIngest},
    {Format::kMemProfRaw, "\x81rforpm\xff", "a raw MemProf profile",
     "pipe it through ingest --binary FILE"},
    {Format::kIndexedProfile, "\xfflprofi\x81", "an indexed instrumentation or MemProf profile",
     kIngest},
    {Format::kInstrumentationRaw, "\x81rforpl\xff", "a raw instrumentation profile", ""},
    {Format::kContextualProfile, "CTXP", "a contextual profile", kIngest},
    {Format::kIrText, "", "LLVM IR", kSymbols},
    {Format::kBitcode, "BC\xc0\xde", "LLVM bitcode", kSymbols},
    {Format::kBitcode, "\xde\xc0\x17\x0b", "LLVM bitcode", kSymbols},  // In Apple's wrapper.
    {Format::kElf, "\177ELF", "an ELF file", kSymbols},
    {Format::kArchive, "!<arch>\n", "an archive", kSymbols},
    {Format::kArchive, "!<thin>\n", "an archive", kSymbols},
    {Format::kGzip, "\x1f\x8b", "gzip data", "pipe it through zcat"},
});

/// How far to look for the end of the first line that says something.
constexpr size_t kLookahead = size_t{4} << 20;

struct FirstLine {
  std::string_view text;       // Trimmed. Empty if there is none.
  std::string_view rest = {};  // From its start, all that has been read.
  uint64_t number = 1;
  bool whole = false;
  bool follows_marker = false;  // The start of a YAML document.
};

FirstLine first_line(std::string_view bytes) {
  consume(bytes, kByteOrderMark);
  FirstLine line;
  for (; !bytes.empty(); ++line.number) {
    const size_t end = bytes.find('\n');
    line.whole = end != std::string_view::npos;
    line.text = trim(bytes.substr(0, end));
    line.rest = bytes;
    const bool is_marker =
        line.whole && (line.text == "---" || line.text == "%YAML 1.1" || line.text == "%YAML 1.2");
    // With old Macintosh line ends, a whole file would pass for one comment.
    const bool is_comment =
        line.text.starts_with('#') && line.text.find('\r') == std::string_view::npos;
    if (!is_marker && !is_comment && !line.text.empty()) return line;
    line.follows_marker |= is_marker;
    bytes.remove_prefix(line.whole ? end + 1 : bytes.size());
  }
  return {.text = {}, .follows_marker = line.follows_marker};
}

bool starts_object(std::string_view line) {
  if (!consume(line, "{")) return false;
  line = trim_start(line);
  return line.empty() || line.front() == '"' || line.front() == '}';
}

bool ends_in_count(std::string_view line) {
  const size_t colon = line.find_last_not_of("0123456789");
  return colon != std::string_view::npos && line[colon] == ':' && colon + 1 < line.size();
}

/// YAML may also be spelled as JSON.
bool starts_with_key(std::string_view line, std::initializer_list<std::string_view> keys) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("{\"' \t\r\n")));
  return std::ranges::count(keys, trim_end(line.substr(0, line.find_first_of(":\"'")))) > 0;
}

Format line_format(const FirstLine& first) {
  const std::string_view line = first.text;
  if (line.find('\0') != std::string_view::npos) return Format::kUnknown;
  if (!first.follows_marker && !starts_object(line) && ends_in_count(line))
    return Format::kSampleText;
  if (starts_with_key(first.rest, {"HeapProfileRecords", "DataAccessProfiles", "MemprofProfile"}))
    return Format::kMemProfYaml;
  const bool is_empty_profile = line == "{}" && (first.follows_marker || trim(first.rest) == line);
  if (starts_with_key(first.rest, {"Contexts", "FlatProfiles"}) || is_empty_profile)
    return Format::kContextualYaml;
  if (first.follows_marker || line.starts_with("---") || line.starts_with("%YAML"))
    return Format::kRemarkYaml;
  if (starts_object(line)) return Format::kStream;
  if (line.starts_with("; ModuleID") || line.starts_with("source_filename = "))
    return Format::kIrText;
  return line.empty() ? Format::kEmpty : Format::kUnknown;
}

Format text_format(Input& input) {
  for (std::string_view bytes = input.buffered();;) {
    const FirstLine line = first_line(bytes);
    if (line.whole || line.text.starts_with("{\"")) return line_format(line);
    const size_t size = bytes.size();
    if (size > kLookahead) {  // A very long name, or many comments.
      if (bytes.find('\0') != std::string_view::npos) return Format::kUnknown;
      const Format format = line_format(line);
      return format == Format::kUnknown || format == Format::kEmpty ? Format::kSampleText : format;
    }
    bytes = input.peek(2 * size);
    if (bytes.size() == size) return line_format(first_line(bytes));
  }
}

Format magic_format(std::string_view bytes) {
  for (const Known& known : kKnown) {
    if (!known.magic.empty() && bytes.starts_with(known.magic)) return known.format;
  }
  return Format::kUnknown;
}

}  // namespace

Format detect_format(Input& input) {
  const Format by_magic = magic_format(input.peek(kExtbinaryMagic.size()));
  const bool may_start_a_name = by_magic == Format::kSampleGcc ||
                                by_magic == Format::kRemarkBitstream ||
                                by_magic == Format::kContextualProfile;
  if (by_magic != Format::kUnknown && !may_start_a_name) return by_magic;
  const Format by_text = text_format(input);
  return may_start_a_name && by_text != Format::kSampleText ? by_magic : by_text;
}

bool is_text(Format format) {
  const auto* known = std::ranges::find(kKnown, format, &Known::format);
  return known == kKnown.end() || known->magic.empty();
}

void refuse_format(Input& input, Format format, std::string_view expected) {
  const auto* known = std::ranges::find(kKnown, format, &Known::format);
  if (known == kKnown.end()) {
    const FirstLine line = first_line(input.buffered());
    throw Error(input.name(), ":", line.number, ": expected ", expected, ", found ",
                excerpt(line.text));
  }
  throw Error(input.name(), ": expected ", expected, ", found ", known->description,
              known->advice.empty() ? "" : "; ", known->advice);
}

}  // namespace profpipe::io
