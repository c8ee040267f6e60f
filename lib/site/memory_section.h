#pragma once

#include <map>
#include <unordered_set>
#include <vector>

#include "memprof/hints/records.h"
#include "site/section.h"

namespace profpipe::site {

/// The page of allocation sites, ranked by bytes, with their call stacks and the cold threshold
/// sweep.
class MemorySection : public Section {
 public:
  std::string_view name() const override { return "memory"; }
  void read(const stream::Record& record) override;
  bool is_empty() const override { return sites_.empty(); }
  void write(Report& report, Page& page) override;

 private:
  struct Context {
    memprof::Hint hint;
    memprof::Stacks::Handle stack;
    uint64_t hash;
  };

  struct Site {
    uint64_t id = 0;
    uint32_t depth = 0;
    uint64_t bytes = 0;
    // The bytes from which LLVM decides, which exclude duplicates.
    uint64_t weighed_bytes = 0;
    uint64_t cold_bytes = 0;
    std::vector<Context> contexts;
  };

  void write_totals(stream::JsonWriter& json) const;
  void write_site(const Site& site, Catalog& catalog, stream::JsonWriter& json);
  void write_frames(std::span<const memprof::Stacks::Step> steps, stream::JsonWriter& json);
  void mark_source(const Site& site, const std::string& link, Catalog& catalog) const;

  names::Pool pool_;
  names::Interner names_{pool_};
  memprof::HintRecord last_;
  memprof::Stacks stacks_;
  std::unordered_set<uint64_t> seen_;  // The hashes of the hints, so that a repeat counts once.
  memprof::Tally tally_;
  std::optional<uint32_t> recommended_;
  std::map<std::pair<uint64_t, memprof::Verdict>, Site> sites_;
  Numbering shown_frames_;
};

}  // namespace profpipe::site
