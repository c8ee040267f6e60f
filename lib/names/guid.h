#pragma once

#include <cstdint>
#include <string_view>

namespace profpipe::names {

/// Returns LLVM's GUID for a function name, which is the first 8 bytes of the name's MD5.
uint64_t guid_of(std::string_view name);

/// Returns a fast hash that is only for in-memory tables.
uint64_t hash_of(std::string_view text);

}  // namespace profpipe::names
