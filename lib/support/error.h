// Failures and warnings. Library code throws; only cli::Command turns that into a message and a
// status.
#pragma once

#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace profpipe {

/// The parts, printed one after another.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// "1 input", "2 inputs".
std::string counted(uint64_t count, std::string_view noun);

/// `text` with control characters spelled out, so that it cannot steer a terminal or break a line.
std::string printable(std::string_view text);

/// The printable start of `text` in quotes, for a message.
std::string excerpt(std::string_view text);

/// Bad input or a failed operation: exit status 1.
class Error : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Error(std::string_view first, const Parts&... rest)
      : std::runtime_error(concat(first, rest...)) {}
};

/// A command line that makes no sense: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A check that the user asked for found something: exit status 3.
class CheckFailed : public Error {
 public:
  using Error::Error;
};

/// Whoever reads our output has gone. There is nothing to report.
class ClosedPipe : public std::exception {};

/// Throws "`subject`: cannot `action`: " and the cause that errno holds.
[[noreturn]] void throw_system_error(std::string_view subject, std::string_view action);

/// Receives what the user should know although the work goes on.
using Warn = std::function<void(const std::string&)>;

/// Passes on the first few warnings of one sort and counts the rest.
class FewWarnings {
 public:
  explicit FewWarnings(Warn warn) : warn_(std::move(warn)) {}

  void operator()(const std::string& message);

  /// Says how many were held back, if any: "3 more `what`".
  void finish(std::string_view what) const;

 private:
  static constexpr uint64_t kShown = 10;

  Warn warn_;
  uint64_t count_ = 0;
};

}  // namespace profpipe
