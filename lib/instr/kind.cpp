#include "instr/kind.h"

#include "instr/overlap.h"
#include "instr/pgo_name.h"
#include "instr/sum/gatherer.h"
#include "instr/sum/profile_sum.h"
#include "instr/summary.h"

namespace profpipe::instr {
namespace {

class Summarizer : public kind::Summarizer {
 public:
  void read(const stream::Record& record) override { records_.read(record); }

  /// Counters that mean different things are summarized apart.
  void finish(kind::Summary& summary, const Warn& warn) override {
    const Profile profile = records_.finish(warn);
    for (const auto& [counting, variant] : profile.metadata.variants) {
      for (const bool is_context_sensitive : {false, true}) {
        const auto is_included = [&, flags = counting](const Record& record) {
          return (record.flags & kCountingFlags) == flags &&
                 record.is_context_sensitive() == is_context_sensitive;
        };
        if (std::ranges::none_of(profile.records, is_included)) continue;
        add_tables(
            profile, is_included,
            concat(" (", describe(counting), is_context_sensitive ? ", context-sensitive)" : ")"),
            summary.tables);
      }
    }
  }

 private:
  void add_tables(const Profile& profile, const std::function<bool(const Record&)>& is_included,
                  const std::string& label, std::vector<kind::Table>& tables) const {
    const Summary summary = summarize(profile.records, is_included);
    tables.emplace_back(
        kind::Figures{"counters" + label,
                      "figure",
                      {"count"},
                      {{"functions", {summary.functions}},
                       {"maximum function count", {summary.max_first_counter}},
                       {"maximum internal block count", {summary.max_other_counter}},
                       {"blocks", {summary.counters}},
                       {"total count", {summary.total}}}});
    kind::Tally hottest{"counts" + label, {"function"}, true};
    for (const Record& record : profile.records) {
      if (is_included(record))
        hottest.add({std::string(split_pgo_name(pool_.text(record.name)).symbol)}, record.total());
    }
    tables.emplace_back(std::move(hottest));
    tables.emplace_back(kind::cutoff_table("blocks" + label, summary.cutoffs));
  }

  names::Pool pool_;
  Gatherer records_{pool_};
};

class Comparison : public kind::Comparison {
 public:
  explicit Comparison(const kind::CompareSettings& settings) : settings_(settings) {}

  bool read(kind::Side side, const stream::Record& record) override {
    return sides_[side].read(record);
  }

  bool finish() override {
    Profile before = sides_[kind::kOld].finish(settings_.warn);
    Profile after = sides_[kind::kNew].finish(settings_.warn);
    if (before.records.empty() && after.records.empty()) return false;
    Metadata both = before.metadata;
    both.add(after.metadata, 1, {});
    if (before.records.empty() || after.records.empty()) {
      settings_.warn("only one side has counters, so they are not compared");
    } else if (both.variants.size() > 1) {
      settings_.warn("the counters are of unlike kinds, so they are not compared");
    } else {
      unify_rust_names(before, after, pool_, settings_.warn);
      for (const bool is_context_sensitive : {false, true}) {
        Overlap found = overlap(before, after, is_context_sensitive, pool_, settings_.top);
        const bool has_counts = found.counters.before != 0 || found.counters.after != 0;
        if (has_counts || (is_context_sensitive == ((both.flags() & kContextSensitive) != 0)))
          overlaps_.push_back(std::move(found));
      }
    }
    return true;
  }

  void write_records(stream::Writer& writer) const override {
    for (const Overlap& found : overlaps_) write_overlap(found, pool_, writer);
  }

  std::string format() const override {
    std::string text;
    for (const Overlap& found : overlaps_) text += format_overlap(found, pool_, settings_.warn);
    return text;
  }

 private:
  const kind::CompareSettings& settings_;
  names::Pool pool_;
  std::array<Gatherer, 2> sides_ = {Gatherer(pool_), Gatherer(pool_)};
  std::vector<Overlap> overlaps_;
};

}  // namespace

std::unique_ptr<kind::Sum> make_sum(const Options& options) {
  return std::make_unique<ProfileSum>(options);
}

std::unique_ptr<kind::Summarizer> make_summarizer() { return std::make_unique<Summarizer>(); }

std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings) {
  return std::make_unique<Comparison>(settings);
}

}  // namespace profpipe::instr
