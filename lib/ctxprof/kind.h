// What the table of kinds needs of contextual profiles.
#pragma once

#include <memory>
#include <mutex>

#include "ctxprof/counter_layouts.h"
#include "kind/sum.h"
#include "kind/summary.h"

namespace profpipe::ctxprof {

/// The counters of some inputs, the counter layouts that they disagree on, and their names.
class Sum : public kind::Sum {
 public:
  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override;
  std::unique_ptr<kind::Sum> make_empty() const override;
  void absorb(kind::Sum& other) override;
  bool is_empty() override { return profile_.empty(); }
  void finish(const kind::Context& context) override;
  void write_records(const kind::Context& context, stream::Writer& writer) override;

  /// Gives up the result, sorted and with one counter layout for each GUID.
  Forest take_settled(const kind::Context& context);

 private:
  class RecordFeed;

  void add_labels(const Labels& labels);

  std::mutex mutex_;
  Profile profile_;
  CounterLayouts layouts_;
  Labels labels_;
};

std::unique_ptr<kind::Sum> make_sum();
std::unique_ptr<kind::Summarizer> make_summarizer();

}  // namespace profpipe::ctxprof
