#include "names/guid.h"

#include <llvm/Support/MD5.h>
#include <llvm/Support/xxhash.h>

namespace profpipe::names {

uint64_t guid_of(std::string_view name) { return llvm::MD5Hash(name); }

uint64_t hash_of(std::string_view text) { return llvm::xxh3_64bits(llvm::StringRef(text)); }

}  // namespace profpipe::names
