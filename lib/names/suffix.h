// What compilers append to a name when they copy, split or rename a function.
#pragma once

#include <string>
#include <string_view>

namespace profpipe::names {

/// Returns `name` without its trailing known suffixes, such as ".llvm.N", ".__uniq.N", ".cold" and
/// ".part.N".
std::string_view without_suffixes(std::string_view name);

/// Returns the name under which the sample loader looks a function up. Of the known suffixes, only
/// ".__uniq.N" is kept.
std::string_view profile_name(std::string_view name);

/// Whether the suffixes of `name` mark it as a fragment that was split off a function.
bool is_fragment(std::string_view name);

}  // namespace profpipe::names
