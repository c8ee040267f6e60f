#include "io/format.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace profpipe::io {
namespace {

using namespace std::string_view_literals;

/// How far to look for the end of the first significant line.
constexpr size_t kLookahead = size_t{4} << 20;

/// How much to read after that line, for a format that only the next few lines tell.
constexpr size_t kFollowingLines = 256;

/// The first line of a text that is not blank, a comment or the start of a YAML document.
struct FirstLine {
  std::string_view text;       // Trimmed. It is empty if there is no such line.
  std::string_view rest = {};  // All that has been read, from the start of the line.
  uint64_t number = 1;
  bool whole = false;
  bool follows_marker = false;  // Whether a YAML document has started before it.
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

/// Whether the text starts with one of these keys of a YAML mapping, which may be spelled as JSON.
bool starts_with_key(std::string_view line, std::initializer_list<std::string_view> keys) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("{\"' \t\r\n")));
  return std::ranges::count(keys, trim_end(line.substr(0, line.find_first_of(":\"'")))) > 0;
}

bool is_sample_text(const FirstLine& line) {
  return !line.follows_marker && !starts_object(line.text) && ends_in_count(line.text);
}

bool is_memprof_yaml(const FirstLine& line) {
  return starts_with_key(line.rest, {"HeapProfileRecords", "DataAccessProfiles", "MemprofProfile"});
}

bool is_contextual_yaml(const FirstLine& line) {
  const bool is_empty_profile =
      line.text == "{}" && (line.follows_marker || trim(line.rest) == line.text);
  return is_empty_profile || starts_with_key(line.rest, {"Contexts", "FlatProfiles"});
}

bool is_remark_yaml(const FirstLine& line) {
  return line.follows_marker || line.text.starts_with("---") || line.text.starts_with("%YAML");
}

/// The record is a list whose first item has these two keys. GCC writes it all on one line.
bool is_gcc_record(const FirstLine& line) {
  std::string_view text = line.rest;
  return consume(text, "[") && trim_start(text).starts_with('{') &&
         starts_with_key(text, {"format", "generator"});
}

bool is_stream(const FirstLine& line) { return starts_object(line.text); }

bool is_ir_text(const FirstLine& line) {
  return line.text.starts_with("; ModuleID") || line.text.starts_with("source_filename = ");
}

/// It starts with a directive, or with a function's name, hash and number of counters.
bool is_instrumentation_text(const FirstLine& line) {
  if (line.text.starts_with(':')) return true;
  FirstLine next = line;
  for (int numbers = 0; numbers < 2; ++numbers) {
    if (!next.whole) return false;
    next = first_line(next.rest.substr(next.rest.find('\n') + 1));
    if (!parse_number(next.text) && !next.text.starts_with("0x")) return false;
  }
  return true;
}

/// Whether the line has the name of one of perf's records, a branch record such as "0x1/0x2/P", or
/// a task and a time such as "4816 3022.151715:".
bool is_perf_script(const FirstLine& line) {
  constexpr size_t kNone = std::string_view::npos;
  const std::string_view text = line.text;
  if (text.find("PERF_RECORD_") != kNone || text.find("/0x", text.find("0x")) != kNone) return true;
  for (size_t colon = text.find(':'); colon != kNone; colon = text.find(':', colon + 1)) {
    const std::string_view before = text.substr(0, colon);
    const std::string_view time = before.substr(before.find_last_not_of("0123456789.") + 1);
    const size_t dot = time.find('.');
    const bool has_microseconds = dot != kNone && time.size() - dot > 6;
    if (has_microseconds && (colon + 1 == text.size() || text[colon + 1] == ' ')) return true;
  }
  return false;
}

/// How a format is recognized, and what a filter that does not read it says.
struct Signature {
  Format format;
  std::string_view description;
  std::string_view advice;
  std::string_view magic = {};                  // For a binary format.
  bool (*matches)(const FirstLine&) = nullptr;  // For a text format.
  size_t magic_offset = 0;
};

constexpr std::string_view kIngest = "pipe it through ingest";
constexpr std::string_view kIngestOrMerge = "pipe it through ingest, or use merge --instr";
constexpr std::string_view kRawProfile = "a raw instrumentation profile";
constexpr std::string_view kSymbols = "pipe it through symbols";
constexpr std::string_view kUnpack = "unpack it, and give the directory";
constexpr std::string_view kRecode = "pipe it through iconv -f UTF-16 -t UTF-8";
constexpr std::string_view kUseBitcode = "of linked programs only ELF is read, so give its bitcode";

/// Of the text formats, the first that matches is taken.
constexpr std::array kSignatures = std::to_array<Signature>({
    {Format::kRemarkGcc, "GCC's optimization record", kIngest, {}, is_gcc_record},
    {Format::kSampleText, "a text sample profile", kIngest, {}, is_sample_text},
    {Format::kMemProfYaml, "a MemProf profile in YAML", kIngest, {}, is_memprof_yaml},
    {Format::kContextualYaml, "a contextual profile in YAML", kIngest, {}, is_contextual_yaml},
    {Format::kRemarkYaml, "YAML remarks", kIngest, {}, is_remark_yaml},
    {Format::kStream, "a stream", "", {}, is_stream},
    {Format::kIrText, "LLVM IR", kSymbols, {}, is_ir_text},
    {Format::kPerfScript,
     "the output of perf script",
     "pipe it through ingest --binary FILE",
     {},
     is_perf_script},
    {Format::kInstrumentationText,
     "a text instrumentation profile",
     kIngestOrMerge,
     {},
     is_instrumentation_text},

    {Format::kSampleExtbinary, "an extbinary sample profile", kIngest, kExtbinaryMagic},
    {Format::kSampleBinary, "a binary sample profile", kIngest, kBinaryMagic},
    {Format::kSampleGcc, "a GCC sample profile", kIngest, "adcg"},
    {Format::kRemarkBitstream, "bitstream remarks", kIngest, "RMRK"},
    {Format::kMemProfRaw, "a raw MemProf profile", "pipe it through ingest --binary FILE",
     "\x81rforpm\xff"},
    {Format::kIndexedProfile, "an indexed instrumentation or MemProf profile", kIngestOrMerge,
     "\xfflprofi\x81"},
    // A raw profile is of a 64-bit or a 32-bit program, and in that machine's byte order.
    {Format::kInstrumentationRaw, kRawProfile, kIngestOrMerge, "\x81rforpl\xff"},
    {Format::kInstrumentationRaw, kRawProfile, kIngestOrMerge, "\x81Rforpl\xff"},
    {Format::kInstrumentationRaw, kRawProfile, kIngestOrMerge, "\xfflprofr\x81"},
    {Format::kInstrumentationRaw, kRawProfile, kIngestOrMerge, "\xfflprofR\x81"},
    {Format::kContextualProfile, "a contextual profile", kIngest, "CTXP"},
    {Format::kBitcode, "LLVM bitcode", kSymbols, "BC\xc0\xde"},
    {Format::kBitcode, "LLVM bitcode", kSymbols, "\xde\xc0\x17\x0b"},  // In Apple's wrapper.
    {Format::kElf, "an ELF file", kSymbols, "\177ELF"},
    {Format::kArchive, "an archive", kSymbols, "!<arch>\n"},
    {Format::kArchive, "an archive", kSymbols, "!<thin>\n"},
    {Format::kPerfData, "a perf recording", "pipe it through ingest --binary FILE", "PERFILE2"},

    {Format::kForeign, "a compact binary sample profile, which LLVM dropped in release 17",
     "convert it with an older llvm-profdata merge --sample --extbinary --use-md5",
     "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"},
    {Format::kForeign, "a perf recording from a big-endian machine",
     "only x86-64 and little-endian AArch64 are supported", "2ELIFREP"},
    {Format::kForeign, "a gcov notes file", "it is for gcov or llvm-cov gcov", "oncg"},
    {Format::kForeign, "data that is compressed twice", "pipe it through zcat", "\x1f\x8b"},
    {Format::kForeign, "xz data", "pipe it through xzcat", "\3757zXZ"},
    {Format::kForeign, "bzip2 data", "pipe it through bzcat", "BZh9"},
    {Format::kForeign, "LZ4 data", "pipe it through lz4cat", "\x04\x22\x4d\x18"},
    {Format::kForeign, "a zip archive", kUnpack, "PK\x03\x04"},
    {Format::kForeign, "a 7-Zip archive", kUnpack, "7z\xbc\xaf"},
    {Format::kForeign, "a tar archive", kUnpack, "ustar", nullptr, 257},
    {Format::kForeign, "UTF-16 text", kRecode, "\xff\xfe"},
    {Format::kForeign, "UTF-16 text", kRecode, "\xfe\xff"},
    {Format::kForeign, "a Mach-O file", kUseBitcode, "\xcf\xfa\xed\xfe"},
    {Format::kForeign, "a Windows executable", kUseBitcode, "MZ\x90"},
    {Format::kForeign, "a Windows executable", kUseBitcode, "MZx\0"sv},  // As lld links them.
    {Format::kForeign, "a WebAssembly module", kUseBitcode, "\0asm"sv},
});

Format line_format(const FirstLine& line) {
  if (line.text.find('\0') != std::string_view::npos) return Format::kUnknown;
  for (const Signature& signature : kSignatures) {
    if (signature.matches != nullptr && signature.matches(line)) return signature.format;
  }
  return line.text.empty() ? Format::kEmpty : Format::kUnknown;
}

Format text_format(Input& input) {
  for (std::string_view bytes = input.buffered();;) {
    const FirstLine line = first_line(bytes);
    if (line.whole || line.text.starts_with("{\"") || is_gcc_record(line)) {
      if (const Format format = line_format(line); format != Format::kUnknown) return format;
      // A pipe may not have given the lines after the first yet.
      return line_format(first_line(input.peek(bytes.size() + kFollowingLines)));
    }
    const size_t size = bytes.size();
    if (size > kLookahead) {  // It has a very long name, or many comments.
      if (bytes.find('\0') != std::string_view::npos) return Format::kUnknown;
      const Format format = line_format(line);
      return format == Format::kUnknown || format == Format::kEmpty ? Format::kSampleText : format;
    }
    bytes = input.peek(2 * size);
    if (bytes.size() == size) return line_format(first_line(bytes));
  }
}

const Signature* signature_by_magic(std::string_view bytes) {
  for (const Signature& signature : kSignatures) {
    if (signature.magic.empty() || bytes.size() < signature.magic_offset) continue;
    // Text can have any word at some offset, but an archive's header has NULs before its magic.
    if (signature.magic_offset > 0 && bytes[signature.magic_offset - 1] != '\0') continue;
    if (bytes.substr(signature.magic_offset).starts_with(signature.magic)) return &signature;
  }
  return nullptr;
}

/// The format whose magic starts with all of `bytes`, unless they could as well be text.
const Signature* signature_cut_short(std::string_view bytes) {
  const auto* found = std::ranges::find_if(
      kSignatures, [&](const Signature& one) { return one.magic.starts_with(bytes); });
  return found == kSignatures.end() || bytes.empty() || (bytes.front() & 0x80) == 0 ? nullptr
                                                                                    : found;
}

/// Whether the input starts with control characters that no text has.
bool looks_binary(std::string_view bytes) {
  return std::ranges::any_of(bytes.substr(0, 512), [](unsigned char c) { return c < '\t'; });
}

const Signature* signature_of(Format format) {
  const auto* found = std::ranges::find(kSignatures, format, &Signature::format);
  return found == kSignatures.end() ? nullptr : found;
}

}  // namespace

Format detect_format(Input& input) {
  const Signature* binary = signature_by_magic(input.peek(kExtbinaryMagic.size()));
  if (binary == nullptr) return text_format(input);
  // A magic of plain letters can also be the start of a function's name in a text profile.
  const bool may_be_a_name =
      std::ranges::all_of(binary->magic, [](char c) { return c >= '0' && c <= 'z'; });
  if (!may_be_a_name) return binary->format;
  const Format text = text_format(input);
  const bool starts_with_name = text == Format::kSampleText || text == Format::kInstrumentationText;
  return starts_with_name ? text : binary->format;
}

std::string_view first_significant_line(const Input& input) {
  return first_line(input.buffered()).text;
}

bool is_text(Format format) {
  const Signature* signature = signature_of(format);
  return signature == nullptr || signature->magic.empty();
}

void refuse_format(Input& input, Format format, std::string_view expected) {
  const Signature* signature =
      is_text(format) ? signature_of(format) : signature_by_magic(input.buffered());
  if (signature == nullptr) {
    if (const Signature* cut = signature_cut_short(input.buffered())) {
      throw Error(input.name(), ", byte ", input.buffered().size(),
                  ": cut short within what may be ", cut->description);
    }
    if (looks_binary(input.buffered())) {
      throw Error(input.name(), ": expected ", expected,
                  ", found binary data in no format that profpipe knows; try file(1) on it");
    }
    const FirstLine line = first_line(input.buffered());
    throw Error(input.name(), ":", line.number, ": expected ", expected, ", found ",
                excerpt(line.text));
  }
  throw Error(input.name(), ": expected ", expected, ", found ", signature->description,
              signature->advice.empty() ? "" : "; ", signature->advice);
}

}  // namespace profpipe::io
