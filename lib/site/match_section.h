#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "site/section.h"

namespace profpipe::site {

/// The page for reviewing the functions that `match` renamed, found ambiguous or left unmatched.
class MatchSection : public Section {
 public:
  std::string_view name() const override { return "matches"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return rows_.empty(); }
  void write(Report& report, Page& page) override;

 private:
  /// A new function that an old one was paired with, or might have been.
  struct Candidate {
    std::string function;
    std::string tier;
    std::optional<double> confidence = {};
    std::map<std::string, double> evidence = {};
    std::string file = {};
    uint32_t line = 0;

    auto operator<=>(const Candidate&) const = default;
  };

  struct Row {
    std::string kind;
    std::string function;
    uint64_t samples = 0;
    std::optional<Candidate> chosen = {};
    std::vector<Candidate> rivals = {};
    std::vector<std::string> substitutions = {};
    std::vector<std::string> contenders = {};

    auto operator<=>(const Row&) const = default;
  };

  static Candidate read_candidate(std::string function, stream::Value fields);
  static void write_candidate(const Candidate& candidate, Report& report, Page& page);
  static void write_row(const Row& row, Report& report, Page& page);

  std::set<Row> rows_;  // A record that is given twice counts once.
};

}  // namespace profpipe::site
