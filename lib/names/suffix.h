// What compilers append to a name when they copy, split or rename a function.
#pragma once

#include <string>
#include <string_view>

namespace profpipe::names {

/// `name` without the run of known suffixes at its end: ".llvm.N", ".__uniq.N", ".cold", ".part.N"
/// and their kin.
std::string_view without_suffixes(std::string_view name);

/// The name under which the sample loader looks a function up: of those suffixes it keeps only
/// ".__uniq.N".
std::string_view profile_name(std::string_view name);

/// Whether its suffixes mark it as a piece that was split off a function.
bool is_fragment(std::string_view name);

}  // namespace profpipe::names
