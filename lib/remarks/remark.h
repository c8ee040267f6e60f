// An optimization remark. Its strings point into memory that belongs to the reader or set that
// produced it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace profpipe::remarks {

enum class Type : uint8_t {
  kPassed,
  kMissed,
  kAnalysis,
  kAnalysisFpCommute,
  kAnalysisAliasing,
  kFailure
};

constexpr std::array<std::string_view, 6> kTypeNames = {
    "passed", "missed", "analysis", "analysis-fp-commute", "analysis-aliasing", "failure"};
constexpr std::array<std::string_view, 6> kYamlTags = {
    "Passed", "Missed", "Analysis", "AnalysisFPCommute", "AnalysisAliasing", "Failure"};

/// Whether `compare` found the remark to be added or removed.
enum class Change : uint8_t { kNone, kAdded, kRemoved };
constexpr std::array<std::string_view, 3> kChangeNames = {"", "added", "removed"};

/// The names of GCC's notes, and of all that it records within a scope.
constexpr std::string_view kGccNote = "Note";
constexpr std::string_view kGccDetail = "Detail";

/// Line and column count from 1, the column in bytes; 0 means unknown.
struct SourceLocation {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string_view path = {};  // The full path of a relative `file`, if the build tree told it.

  auto operator<=>(const SourceLocation&) const = default;
};

struct Argument {
  std::string_view key;
  std::string_view value;
  std::optional<SourceLocation> location = {};
  std::string_view demangled = {};

  /// Whether the value is a function's name.
  bool is_symbol() const;
};

/// Identifies an analysis remark in the same function that explains a missed optimization.
struct Reason {
  std::string_view name;
  std::optional<SourceLocation> location;

  auto operator<=>(const Reason&) const = default;
};

struct Remark {
  Type type = Type::kPassed;
  Change change = Change::kNone;
  std::string_view pass;
  std::string_view name;
  std::string_view function;
  std::string_view demangled;
  std::optional<SourceLocation> location;
  std::optional<uint64_t> hotness;
  std::vector<Argument> arguments;
  std::vector<Reason> reasons;

  bool is_missed() const { return type == Type::kMissed || type == Type::kFailure; }
  bool is_analysis() const { return type != Type::kPassed && !is_missed(); }

  /// Whether the remark gives statistics or traces the compiler's work, and reports no decision.
  bool is_bookkeeping() const;

  /// Whether the remark is from a loop vectorizer, and so may give or have reasons.
  bool is_about_loop() const;

  /// Calls `visit` on the remark's own location and on those of its arguments and reasons.
  void for_each_location(const auto& visit) {
    if (location) visit(*location);
    for (Argument& argument : arguments) {
      if (argument.location) visit(*argument.location);
    }
    for (Reason& reason : reasons) {
      if (reason.location) visit(*reason.location);
    }
  }

  /// Empties the remark but keeps its allocated memory.
  void clear();
};

}  // namespace profpipe::remarks
