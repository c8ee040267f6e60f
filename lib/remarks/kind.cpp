#include "remarks/kind.h"

#include <mutex>

#include "remarks/compare/comparison.h"
#include "remarks/records.h"
#include "remarks/set.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

/// The sum of remarks is the set of the distinct ones, so weights play no part.
class Sum : public kind::Sum {
 public:
  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override {
    return kind::make_feed(
        [this, &source, remark = Remark()](const stream::Record& record) mutable {
          if (!read_record(record, remark)) return false;
          if (source.shard.is_all() || source.shard.has(names::guid_of(remark.function))) {
            const std::scoped_lock lock(mutex_);
            set_.add(remark);
          }
          return true;
        });
  }

  std::unique_ptr<kind::Sum> make_empty() const override { return std::make_unique<Sum>(); }

  void absorb(kind::Sum& other) override {
    const std::scoped_lock lock(mutex_);
    static_cast<Sum&>(other).set_.for_each([&](const Remark& remark) { set_.add(remark); });
  }

  bool is_empty() override { return set_.empty(); }

  void write_records(const kind::Context& context, stream::Writer& writer) override {
    const std::vector<uint32_t> order = set_.order();
    stream::write_each(writer, order.size(), context.threads, [&](size_t i, stream::Writer& to) {
      Remark remark;
      set_.expand(order[i], remark);
      write_record(remark, to);
    });
  }

 private:
  std::mutex mutex_;
  Set set_;
};

class Summarizer : public kind::Summarizer {
 public:
  void read(const stream::Record& record) override {
    if (read_record(record, remark_)) set_.add(remark_);
  }

  void finish(kind::Summary& summary, const Warn& /*warn*/) override {
    const std::string of = "distinct remarks";
    kind::Tally types{of, {"type"}};
    kind::Tally passes{of, {"pass"}};
    kind::Tally names{of, {"pass", "name"}};
    kind::Tally functions{of, {"function"}, true};
    kind::Tally files{of, {"file"}, true};
    set_.for_each([&](const Remark& remark) {
      types.add({std::string(word_for(remark.type, kTypeNames))});
      passes.add({std::string(remark.pass)});
      names.add({std::string(remark.pass), std::string(remark.name)});
      functions.add({std::string(remark.function)});
      files.add({std::string(remark.location ? remark.location->file : "")});
    });
    summary.leading.insert(summary.leading.end(), {types, passes, names, functions, files});
  }

 private:
  Remark remark_;
  Set set_;
};

}  // namespace

std::unique_ptr<kind::Sum> make_sum() { return std::make_unique<Sum>(); }

std::unique_ptr<kind::Summarizer> make_summarizer() { return std::make_unique<Summarizer>(); }

std::unique_ptr<kind::Comparison> make_comparison(const kind::CompareSettings& settings) {
  return std::make_unique<Comparison>(settings);
}

}  // namespace profpipe::remarks
