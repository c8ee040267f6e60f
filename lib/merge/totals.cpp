#include "merge/totals.h"

#include <algorithm>

#include "ctxprof/records.h"
#include "io/format.h"
#include "memprof/records.h"
#include "remarks/records.h"
#include "sample/native.h"
#include "sample/records.h"

namespace profpipe::merge {

void Totals::add(io::Input& input, const Reading& reading, names::Interner& names,
                 const Warn& warn) {
  sample::Accumulator::Feed feed(samples_, reading.index, reading.weight);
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
  const auto locked = [&] { return std::scoped_lock(others_mutex_); };
  stream::Reader(input).for_each([&](const stream::Record& record) {
    if (samples.read(record) || !reading.keeps_other_kinds) return;
    if (remarks::read_record(record, remark)) {
      const auto lock = locked();
      remarks_.add(remark);
    } else if (memprof::read_record(record, names, context)) {
      const auto lock = locked();
      memprof_.add(context, reading.weight);
    } else if (memprof::read_record(record, names, call)) {
      const auto lock = locked();
      memprof_.add(call);
    } else if (ctxprof::read_record(record, forest, labels)) {
      const auto lock = locked();
      ctxprof_.add(forest, reading.weight, {reading.index, record.line_number()});
    } else {
      const auto lock = locked();
      others_.emplace_back(record.text());
    }
  });
  const auto lock = locked();
  ctxprof_.add_labels(labels);
}

void Totals::absorb(Totals& other) {
  samples_.absorb(other.samples_);
  const std::scoped_lock lock(others_mutex_);
  for (const remarks::Remark& remark : other.remarks_.sorted()) remarks_.add(remark);
  memprof_.absorb(other.memprof_);
  ctxprof_.absorb(other.ctxprof_);
  std::ranges::move(other.others_, std::back_inserter(others_));
}

void Totals::write_others(const names::Pool& pool, stream::Writer& writer, const Warn& warn) {
  for (const remarks::Remark& remark : remarks_.sorted()) remarks::write_record(remark, writer);
  memprof_.finish(warn);
  memprof::write_records(memprof_, pool, writer);
  ctxprof::write_records(ctxprof_.profile.take_sorted(warn), ctxprof_.labels, writer);
  std::ranges::sort(others_);
  for (const std::string& record : others_) writer.line(record);
}

}  // namespace profpipe::merge
