#include "io/format.h"

#include <algorithm>
#include <array>

#include "io/error.h"
#include "io/text.h"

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
    {Format::kYaml, "", "YAML remarks or a YAML profile", kIngest},
    {Format::kMemProfRaw, "\x81rforpm\xff", "a raw MemProf profile", kIngest},
    {Format::kIndexedProfile, "\xfflprofi\x81", "an indexed instrumentation or MemProf profile",
     ""},
    {Format::kInstrumentationRaw, "\x81rforpl\xff", "a raw instrumentation profile", ""},
    {Format::kContextualProfile, "CTXP", "a contextual profile", kIngest},
    {Format::kBitcode, "BC\xc0\xde", "LLVM bitcode", kSymbols},
    {Format::kElf, "\177ELF", "an ELF file", kSymbols},
    {Format::kArchive, "!<arch>\n", "an archive", kSymbols},
    {Format::kArchive, "!<thin>\n", "an archive", kSymbols},
    {Format::kGzip, "\x1f\x8b", "gzip data", "pipe it through zcat"},
});

/// How far to look for the end of the first line that says something.
constexpr size_t kLookahead = size_t{4} << 20;

struct FirstLine {
  std::string_view text;  // Trimmed. Empty if there is none.
  uint64_t number = 1;
  bool whole = false;
};

FirstLine first_line(std::string_view bytes) {
  consume(bytes, kByteOrderMark);
  FirstLine line;
  for (; !bytes.empty(); ++line.number) {
    const size_t end = bytes.find('\n');
    line.whole = end != std::string_view::npos;
    line.text = trim(bytes.substr(0, end));
    if (!line.text.empty() && line.text.front() != '#') return line;
    bytes.remove_prefix(line.whole ? end + 1 : bytes.size());
  }
  return {};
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

Format text_format(std::string_view line) {
  if (line.empty()) return Format::kEmpty;
  if (starts_object(line)) return Format::kStream;
  if (ends_in_count(line)) return Format::kSampleText;
  if (line.starts_with("---")) return Format::kYaml;
  return Format::kUnknown;
}

}  // namespace

Format detect_format(Input& input) {
  std::string_view bytes = input.peek(kExtbinaryMagic.size());
  for (const Known& known : kKnown) {
    const bool is_text_by_chance = known.magic.size() == 4 && ends_in_count(first_line(bytes).text);
    if (!known.magic.empty() && bytes.starts_with(known.magic) && !is_text_by_chance) {
      return known.format;
    }
  }
  for (;;) {
    const FirstLine line = first_line(bytes);
    if (line.whole || line.text.starts_with("{\"")) return text_format(line.text);
    if (bytes.size() > kLookahead) {
      return line.text.find('\0') == std::string_view::npos ? Format::kSampleText
                                                            : Format::kUnknown;
    }
    const size_t size = bytes.size();
    bytes = input.peek(2 * size);
    if (bytes.size() == size) return text_format(first_line(bytes).text);
  }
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
