// Arbitrary bytes as JSON strings.
//
// A byte that is not part of valid UTF-8 is written as the private-use character U+EF00 + byte,
// which jq preserves. A real character from U+EF80 to U+EFFF is written as its three bytes, each
// escaped in the same way, which makes the mapping reversible.
#pragma once

#include <llvm/ADT/SmallString.h>

#include <cstddef>
#include <string_view>

namespace profpipe::stream {

/// A string whose appends are inlined, which std::string's are not.
using Buffer = llvm::SmallString<0>;

/// Appends `bytes` as a JSON string, with its quotes.
void append_quoted(Buffer& out, std::string_view bytes);

/// Restores the escaped bytes in a decoded JSON string, in place. Returns the new size.
size_t restore_bytes(char* text, size_t size);

}  // namespace profpipe::stream
