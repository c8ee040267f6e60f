#pragma once

#include <cstdint>
#include <string_view>

namespace profpipe::names {

/// What LLVM knows a function by when it drops the name: the first 8 bytes of the name's MD5.
uint64_t guid_of(std::string_view name);

/// A quick hash for tables. It is never written anywhere.
uint64_t hash_of(std::string_view text);

}  // namespace profpipe::names
