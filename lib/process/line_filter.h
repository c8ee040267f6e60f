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
/// The command gets all the questions and then the end of its input, so it may buffer as it likes.
/// Throws unless it gives exactly one answer each and exits with 0. Whatever happens, it and its
/// own children are gone afterwards. SIGPIPE must be ignored.
std::vector<std::string> filter_lines(const std::string& command,
                                      const std::vector<std::string_view>& questions,
                                      std::chrono::milliseconds timeout = kChildTimeout);

}  // namespace profpipe::process
