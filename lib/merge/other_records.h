#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "kind/sum.h"

namespace profpipe::merge {

/// Takes the records of every kind that has no rule for summing, and writes them sorted as text.
class OtherRecords : public kind::Sum {
 public:
  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override {
    return kind::make_feed([this, &source](const stream::Record& record) {
      if (source.shard.is_all() || source.shard.has(names::guid_of(record.text()))) {
        const std::scoped_lock lock(mutex_);
        records_.emplace_back(record.text());
      }
      return true;
    });
  }

  std::unique_ptr<kind::Sum> make_empty() const override {
    return std::make_unique<OtherRecords>();
  }

  void absorb(kind::Sum& other) override {
    const std::scoped_lock lock(mutex_);
    std::ranges::move(static_cast<OtherRecords&>(other).records_, std::back_inserter(records_));
  }

  bool is_empty() override { return records_.empty(); }

  void write_records(const kind::Context& /*context*/, stream::Writer& writer) override {
    std::ranges::sort(records_);
    for (const std::string& record : records_) writer.line(record);
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> records_;
};

}  // namespace profpipe::merge
