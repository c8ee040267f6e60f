#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "site/section.h"

namespace profpipe::site {

/// The differential view of two profiles, from the records of `compare`.
class ChangeSection : public Section {
 public:
  std::string_view name() const override { return "changes"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return comparisons_.empty(); }
  void write(Report& report, Page& page) override;

 private:
  struct Overlap {
    uint64_t before = 0;
    uint64_t after = 0;
    double percent = 0;
  };

  struct Change {
    std::string function;
    std::string demangled;
    std::string file;  // Only a local function of an instrumented profile has one.
    uint64_t before = 0;
    uint64_t after = 0;
    double gain = 0;

    auto operator<=>(const Change&) const = default;
  };

  struct Comparison {
    std::optional<Overlap> overlap;
    std::set<Change> changes;
  };

  std::map<std::string_view, Comparison> comparisons_;  // By what was counted.
};

}  // namespace profpipe::site
