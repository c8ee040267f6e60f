#pragma once

#include <set>

#include "sample/sum/gatherer.h"
#include "site/heat.h"
#include "site/section.h"
#include "symbols/definitions.h"

namespace profpipe::site {

/// A flame graph of the inline trees, and the hottest lines.
class SampleSection : public Section {
 public:
  explicit SampleSection(Heat& heat) : heat_(heat) {}

  std::string_view name() const override { return "samples"; }
  void read(const stream::Record& record) override;

  /// After the last record: sums the samples, and gives the heat of those whose source is known.
  void finish(const Warn& warn);

  bool is_empty() const override { return profile_.functions.empty(); }
  void write(Catalog& catalog, stream::JsonWriter& json) override;

 private:
  void add_heat(const sample::Function& function);
  void write_flame(Catalog& catalog, stream::JsonWriter& json);
  void write_lines(Catalog& catalog, stream::JsonWriter& json);

  Heat& heat_;
  names::Pool pool_;
  sample::Gatherer gatherer_{pool_, "the input"};
  symbols::Definitions definitions_;
  sample::Profile profile_;
  std::set<std::string_view> hot_files_;
  uint64_t placed_ = 0;
};

}  // namespace profpipe::site
