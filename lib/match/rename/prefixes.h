// Finds functions whose names all gained, lost or changed one prefix, as after
// `objcopy --prefix-symbols` or when a C library moves its names out of the way.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "names/pool.h"

namespace profpipe::match {

struct PrefixRule {
  std::string_view from;  // Either prefix may be empty.
  std::string_view to;
  std::vector<std::pair<names::Name, names::Name>> pairs;
};

/// Returns the rules that enough names follow, the most widely followed first. The pool must know
/// the text of every name.
std::vector<PrefixRule> find_prefix_rules(std::span<const names::Name> old_names,
                                          std::span<const names::Name> new_names,
                                          const names::Pool& pool);

}  // namespace profpipe::match
