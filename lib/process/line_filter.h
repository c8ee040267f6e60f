// Pipes lines through an external command, such as a demangler.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace profpipe::process {

/// How long a child may neither read nor write before we give up on it.
constexpr std::chrono::seconds kChildTimeout{10};

/// Runs a shell command that answers each line with a line, and returns the answers.
///
/// The command receives all the lines and then end of file, so it may buffer its output freely. The
/// call throws unless the command prints exactly one line for each input line and exits with 0. In
/// every case the command and its children are terminated. The caller must ignore SIGPIPE.
std::vector<std::string> filter_lines(const std::string& command,
                                      const std::vector<std::string_view>& lines,
                                      std::chrono::milliseconds timeout = kChildTimeout);

}  // namespace profpipe::process
