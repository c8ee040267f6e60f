#include "ctxprof/kind.h"

#include <llvm/Support/MathExtras.h>

#include "ctxprof/records.h"

namespace profpipe::ctxprof {
namespace {

class Summarizer : public kind::Summarizer {
 public:
  void read(const stream::Record& record) override {
    if (!read_record(record, forest_, labels_)) return;
    for (const Node& node : forest_)
      entries_[node.guid] = llvm::SaturatingAdd(entries_[node.guid], node.counters.front());
  }

  void finish(kind::Summary& summary, const Warn& /*warn*/) override {
    kind::Tally entered{"entries of contexts", {"function"}, true};
    for (const auto& [guid, count] : entries_)
      entered.add({labels_.contains(guid) ? labels_[guid].function : std::to_string(guid)}, count);
    summary.trailing.emplace_back(std::move(entered));
  }

 private:
  Forest forest_;
  Labels labels_;
  std::map<uint64_t, uint64_t> entries_;  // By GUID.
};

}  // namespace

class Sum::RecordFeed : public kind::Feed {
 public:
  RecordFeed(Sum& sum, const kind::Source& source) : sum_(sum), source_(source) {}

  bool add(const stream::Record& record) override {
    if (!read_record(record, forest_, labels_)) return false;
    const std::scoped_lock lock(sum_.mutex_);
    if (source_.shard.has(forest_.front().guid)) sum_.profile_.add(forest_, source_.weight);
    // A function can be in the trees of several shards, so each shard sees all its layouts.
    sum_.layouts_.add(forest_, source_.weight, {source_.index, record.line_number()});
    return true;
  }

  void finish() override {
    const std::scoped_lock lock(sum_.mutex_);
    sum_.add_labels(labels_);
  }

 private:
  Sum& sum_;
  const kind::Source& source_;
  Forest forest_;
  Labels labels_;
};

void Sum::add_labels(const Labels& labels) {
  for (const auto& [guid, label] : labels)
    offer_label(labels_, guid, label.function, label.demangled);
}

std::unique_ptr<kind::Feed> Sum::feed(const kind::Source& source) {
  return std::make_unique<RecordFeed>(*this, source);
}

std::unique_ptr<kind::Sum> Sum::make_empty() const { return make_sum(); }

void Sum::absorb(kind::Sum& other) {
  const Sum& from = static_cast<Sum&>(other);
  const std::scoped_lock lock(mutex_);
  profile_.absorb(from.profile_);
  layouts_.absorb(from.layouts_);
  add_labels(from.labels_);
}

void Sum::finish(const kind::Context& context) {
  report_conflicts(layouts_.conflicts(), context.policy.on_conflict, labels_, context.inputs,
                   context.warn);
}

void Sum::write_records(const kind::Context& context, stream::Writer& writer) {
  ctxprof::write_records(profile_.take_sorted(context.warn), labels_, writer);
}

Forest Sum::take_settled(const kind::Context& context) {
  finish(context);
  Forest forest = profile_.take_sorted(context.warn);
  settle_conflicts(forest, layouts_.conflicts(), context.policy.on_conflict, context.warn);
  return forest;
}

std::unique_ptr<kind::Sum> make_sum() { return std::make_unique<Sum>(); }

std::unique_ptr<kind::Summarizer> make_summarizer() { return std::make_unique<Summarizer>(); }

}  // namespace profpipe::ctxprof
