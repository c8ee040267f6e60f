#include "merge/totals.h"

#include <algorithm>

#include "ctxprof/records.h"
#include "io/format.h"
#include "memprof/records.h"
#include "remarks/records.h"
#include "sample/native.h"
#include "sample/records.h"

namespace profpipe::merge {

namespace {

/// Passes on the functions of one shard. Contexts and conflicting bodies go with their function.
class ShardFeed : public sample::Accumulator::Feed {
 public:
  ShardFeed(sample::Accumulator& target, const Reading& reading, names::Interner& names)
      : Feed(target, reading.index, reading.weight), shard_(reading.shard), names_(names) {}

  void add(sample::Function& function) override {
    has(function.root().name) ? Feed::add(function) : skip(function);
  }
  void add_symbol(names::Name name) override {
    if (has(name)) Feed::add_symbol(name);
  }

 private:
  bool has(names::Name name) { return shard_.is_all() || shard_.has(names_.guid(name)); }

  kind::Shard shard_;
  names::Interner& names_;
};

}  // namespace

void Totals::add(io::Input& input, const Reading& reading, names::Interner& names,
                 const Warn& warn) {
  ShardFeed feed(samples_, reading, names);
  if (reading.accepts_native) {
    const io::Format format = io::detect_format(input);
    if (sample::read_native(input, format, names, feed, warn, reading.assumed)) return;
    if (format != io::Format::kStream)
      io::refuse_format(input, format, "a stream or an LLVM sample profile");
  }
  sample::RecordReader samples(names, feed);
  remarks::Remark remark;
  memprof::Context context;
  memprof::Call call;
  ctxprof::Forest forest;
  ctxprof::Labels labels;
  const auto locked = [&](const auto& action) {
    const std::scoped_lock lock(others_mutex_);
    action();
  };
  const auto keep = [&](const auto& identity, const auto& add) {
    if (reading.shard.is_all() || reading.shard.has(identity())) locked(add);
  };
  stream::Reader(input).for_each([&](const stream::Record& record) {
    if (samples.read(record) || !reading.keeps_other_kinds) return;
    if (remarks::read_record(record, remark)) {
      keep([&] { return names::guid_of(remark.function); }, [&] { remarks_.add(remark); });
    } else if (memprof::read_record(record, names, context)) {
      keep([&] { return hash_of(context.stack); }, [&] { memprof_.add(context, reading.weight); });
    } else if (memprof::read_record(record, names, call)) {
      keep([&] { return call.holder; }, [&] { memprof_.add(call); });
    } else if (ctxprof::read_record(record, forest, labels)) {
      keep([&] { return forest.front().guid; },
           [&] { ctxprof_.profile.add(forest, reading.weight); });
      locked([&] {
        ctxprof_.layouts.add(forest, reading.weight, {reading.index, record.line_number()});
      });
    } else {
      keep([&] { return names::guid_of(record.text()); },
           [&] { others_.emplace_back(record.text()); });
    }
  });
  locked([&] { ctxprof_.add_labels(labels); });
}

void Totals::absorb(Totals& other) {
  samples_.absorb(other.samples_);
  const std::scoped_lock lock(others_mutex_);
  other.remarks_.for_each([&](const remarks::Remark& remark) { remarks_.add(remark); });
  memprof_.absorb(other.memprof_);
  ctxprof_.absorb(other.ctxprof_);
  std::ranges::move(other.others_, std::back_inserter(others_));
}

void Totals::write_others(const names::Pool& pool, stream::Writer& writer, const Warn& warn) {
  remarks_.for_each([&](const remarks::Remark& remark) { write_record(remark, writer); });
  memprof_.finish(warn);
  memprof::write_records(memprof_, pool, writer);
  ctxprof::write_records(ctxprof_.profile.take_sorted(warn), ctxprof_.labels, writer);
  std::ranges::sort(others_);
  for (const std::string& record : others_) writer.line(record);
}

}  // namespace profpipe::merge
