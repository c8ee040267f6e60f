#pragma once

#include "cli/command.h"
#include "source/path.h"

namespace profpipe::source {

inline void add_prefix_map_option(cli::Command& command, const std::string& help, PrefixMap& map) {
  command.option("prefix-map", "OLD=NEW", help + " May be repeated.",
                 [&map](const std::string& text) { map.add(text); });
  command.repeatable();
}

}  // namespace profpipe::source
