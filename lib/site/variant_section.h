#pragma once

#include <vector>

#include "audit/finding.h"
#include "site/section.h"

namespace profpipe::site {

/// The page of weak-audit's findings: weak functions whose bodies differ between modules.
class VariantSection : public Section {
 public:
  std::string_view name() const override { return "variants"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return findings_.empty(); }
  void write(Catalog& catalog, stream::JsonWriter& json) override;

 private:
  std::vector<audit::Finding> findings_;
};

}  // namespace profpipe::site
