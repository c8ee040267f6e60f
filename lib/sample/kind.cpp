#include "sample/kind.h"

#include "sample/sum/gatherer.h"
#include "sample/sum/profile_sum.h"
#include "sample/summary.h"
#include "sample/views/overlap.h"

namespace profpipe::sample {
namespace {

class Summarizer : public kind::Summarizer {
 public:
  void read(const stream::Record& record) override { samples_.read(record); }

  void finish(kind::Summary& summary, const Warn& warn) override {
    try {
      const Profile profile = samples_.finish(warn);
      if (!profile.functions.empty()) add_tables(profile, summary.tables);
    } catch (const Error& unlike) {
      warn(concat("no figures for the samples: ", unlike.what()));
    }
  }

 private:
  void add_tables(const Profile& profile, std::vector<kind::Table>& tables) const {
    const Summary summary = summarize(profile);
    tables.emplace_back(kind::Figures{"samples",
                                      "figure",
                                      {"count"},
                                      {{"functions", {summary.functions}},
                                       {"lines", {summary.lines}},
                                       {"total count", {summary.total}},
                                       {"maximum count", {summary.max_count}},
                                       {"maximum function count", {summary.max_head}}}});
    kind::Tally hottest{
        "samples", {(profile.flags & kContexts) != 0 ? "context" : "function"}, true};
    for (const Function& function : profile.functions)
      hottest.add({label(function, pool_)}, function.root().total);
    tables.emplace_back(std::move(hottest));
    tables.emplace_back(kind::cutoff_table("lines", summary.cutoffs));
  }

  names::Pool pool_;
  Gatherer samples_{pool_, "the input"};
};

class Comparison : public kind::Comparison {
 public:
  explicit Comparison(const kind::CompareSettings& settings)
      : settings_(settings),
        sides_{{{pool_, settings.inputs[kind::kOld]}, {pool_, settings.inputs[kind::kNew]}}} {}

  bool read(kind::Side side, const stream::Record& record) override {
    return sides_[side].read(record);
  }

  bool finish() override {
    Profile before = sides_[kind::kOld].finish(settings_.warn);
    Profile after = sides_[kind::kNew].finish(settings_.warn);
    if (before.functions.empty() && after.functions.empty()) return false;
    if (before.functions.empty() || after.functions.empty()) {
      settings_.warn("only one side has samples, so they are not compared");
    } else if (((before.flags ^ after.flags) & (kContexts | kProbes)) != 0) {
      settings_.warn("the samples are of unlike kinds, so they are not compared");
    } else {
      unify_rust_names(before, after, pool_, settings_.warn);
      overlap_ = overlap(before, after, pool_, settings_.top);
    }
    return true;
  }

  void write_records(stream::Writer& writer) const override {
    if (overlap_) write_overlap(*overlap_, pool_, writer);
  }

  std::string format() const override {
    return overlap_ ? format_overlap(*overlap_, pool_, settings_.warn) : "";
  }

 private:
  const kind::CompareSettings& settings_;
  names::Pool pool_;
  std::array<Gatherer, 2> sides_;
  std::optional<Overlap> overlap_;
};

}  // namespace

std::unique_ptr<kind::Sum> make_sum(const Options& options) {
  return std::make_unique<ProfileSum>(options);
}

std::unique_ptr<kind::Summarizer> make_summarizer() { return std::make_unique<Summarizer>(); }

std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings) {
  return std::make_unique<Comparison>(settings);
}

}  // namespace profpipe::sample
