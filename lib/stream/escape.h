// Arbitrary bytes as JSON strings.
//
// A byte that is no part of valid UTF-8 travels as the private-use character U+EF00 + byte, which
// jq keeps. A real character from U+EF80 to U+EFFF travels as its three bytes, each escaped so,
// and that makes the mapping reversible.
#pragma once

#include <llvm/ADT/SmallString.h>

#include <cstddef>
#include <string_view>

namespace profpipe::stream {

/// A string whose appends are inlined, which std::string's are not.
using Buffer = llvm::SmallString<0>;

/// Appends `bytes` as a JSON string, with its quotes.
void append_quoted(Buffer& out, std::string_view bytes);

/// Turns the escaped bytes in a decoded JSON string back, in place. Returns the new size.
size_t restore_bytes(char* text, size_t size);

}  // namespace profpipe::stream
