// What compilers and linkers append to a name when they copy, split or rename a function.
//
// New suffixes keep appearing, so they are told by their shape. Read from the end of the name, a
// suffix is any of these, where a number is decimal or is a hash of at least eight hex digits:
//
// - A word and a number, such as ".llvm.7" or ".isra.0", which is how passes name their copies.
// - A number alone, which tells two local functions of one name apart.
// - One of a few words that passes append without a number, such as ".cold".
//
// Any other word belongs to the name, as in Go's "main.run". So does a word that makes another
// function out of the name, even with a number: an OpenMP region, a part of a coroutine, or the
// version for one kind of processor.
#pragma once

#include <functional>
#include <string_view>

namespace profpipe::names {

std::string_view without_suffixes(std::string_view name);

/// Returns the name under which a profile holds a function. It keeps only the suffixes that tell
/// local functions apart, which are a number alone and ".__uniq.N".
std::string_view profile_name(std::string_view name);

/// Visits each shorter name under which a profiler may have hashed this function. A hash confirms
/// the guess, so unknown words are dropped too, but not those that make another function.
void for_each_stem(std::string_view name, const std::function<void(std::string_view)>& visit);

/// Whether the suffixes of `name` mark it as a fragment that was split off a function.
bool is_fragment(std::string_view name);

/// Returns the coroutine of a part such as ".resume", and any other name as it is. clang splits a
/// coroutine only after it has read the profile, and so looks for all its samples under one name.
std::string_view whole_function(std::string_view name);

/// Whether clang can find a top-level record of this name. It cuts a function's name at the first
/// dot before the look-up, unless the name is unique through ".__uniq.N".
bool is_looked_up(std::string_view name);

/// Whether `name` is that of a region that OpenMP outlined from a function.
bool is_parallel_region(std::string_view name);

}  // namespace profpipe::names
