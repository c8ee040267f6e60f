#pragma once

#include "cli/command.h"
#include "names/demangle/demangler.h"

namespace profpipe::names {

inline void add_demangler_option(cli::Command& command, DemangleOptions& options) {
  command.option("demangler", "CMD",
                 "Demangle with a shell command that answers each line with a line.",
                 [&options](const std::string& text) {
                   if (text.empty()) throw UsageError("expected a command");
                   options.command = text;
                 });
}

}  // namespace profpipe::names
