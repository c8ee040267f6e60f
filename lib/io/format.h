// Telling formats by content. This consumes nothing, so it works on a pipe.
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
  kMemProfYaml,
  kContextualYaml,
  kMemProfRaw,
  kIndexedProfile,
  kInstrumentationRaw,
  kContextualProfile,
  kIrText,  // With the first line that LLVM gives it. Other IR is unknown.
  kBitcode,
  kElf,
  kArchive,
  kGzip,
};

constexpr std::string_view kExtbinaryMagic = "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53";
constexpr std::string_view kBinaryMagic = "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53";

Format detect_format(Input& input);

/// Whether it is one of the text formats, or none that we know.
bool is_text(Format format);

/// Throws an error that says what was `expected`, what `input` is instead, and what reads that.
[[noreturn]] void refuse_format(Input& input, Format format, std::string_view expected);

}  // namespace profpipe::io
