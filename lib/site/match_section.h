#pragma once

#include <string>
#include <vector>

#include "site/section.h"

namespace profpipe::site {

/// The page of the functions that `match` renamed, found ambiguous or left unmatched.
class MatchSection : public Section {
 public:
  std::string_view name() const override { return "matches"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return rows_.empty(); }
  void write(Catalog& catalog, stream::JsonWriter& json) override;

 private:
  struct Row {
    uint64_t samples = 0;
    std::string kind;
    std::string function;
    std::string why;
    std::vector<std::string> others;  // The new name, or the candidates.

    auto operator<=>(const Row&) const = default;
  };

  std::vector<Row> rows_;
};

}  // namespace profpipe::site
