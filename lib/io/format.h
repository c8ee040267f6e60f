// Recognizing formats by their content. Nothing is consumed, so this works on a pipe.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/input.h"

namespace profpipe::io {

enum class Format : uint8_t {
  kUnknown,
  kEmpty,  // At most blank lines and comments.
  kStream,
  kSampleText,
  kSampleExtbinary,
  kSampleBinary,
  kSampleGcc,
  kRemarkBitstream,
  kRemarkYaml,
  kRemarkGcc,
  kMemProfYaml,
  kContextualYaml,
  kMemProfRaw,
  kIndexedProfile,
  kInstrumentationRaw,
  kInstrumentationText,
  kPerfData,
  kPerfScript,
  kContextualProfile,
  kIrText,  // Only IR that starts as LLVM writes it is recognized.
  kBitcode,
  kElf,
  kArchive,
  kForeign,  // A format that is only named in messages.
};

constexpr std::string_view kExtbinaryMagic = "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53";
constexpr std::string_view kBinaryMagic = "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53";

Format detect_format(Input& input);

/// After detect_format(), the first line that is not blank, a comment or a bare "---", trimmed.
std::string_view first_significant_line(const Input& input);

/// Whether `format` is one of the text formats, or none that we know.
bool is_text(Format format);

/// Throws an error that says what was `expected`, what `input` is instead, and what reads that.
[[noreturn]] void refuse_format(Input& input, Format format, std::string_view expected);

}  // namespace profpipe::io
