#pragma once

#include <map>
#include <string>
#include <tuple>

#include "audit/finding.h"
#include "site/section.h"

namespace profpipe::site {

/// The page of weak-audit's findings: weak functions whose bodies differ between modules.
class VariantSection : public Section {
 public:
  std::string_view name() const override { return "variants"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return findings_.empty(); }
  void write(Report& report, Page& page) override;

 private:
  void mark_sources(const audit::Finding& finding, Catalog& catalog) const;

  /// The key is whether the profile is unharmed, the name, the GUID, and a description of the
  /// rest. So the harmful findings come first, and one that is given twice counts once.
  std::map<std::tuple<bool, std::string, uint64_t, std::string>, audit::Finding> findings_;
};

}  // namespace profpipe::site
