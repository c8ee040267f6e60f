#include "merge/totals.h"

#include <algorithm>

#include "io/format.h"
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
  stream::Reader(input).for_each([&](const stream::Record& record) {
    if (samples.read(record) || !reading.keeps_other_kinds) return;
    const bool is_remark = remarks::read_record(record, remark);
    const std::scoped_lock lock(others_mutex_);
    is_remark ? remarks_.add(remark) : void(others_.emplace_back(record.text()));
  });
}

void Totals::absorb(Totals& other) {
  samples_.absorb(other.samples_);
  const std::scoped_lock lock(others_mutex_);
  for (const remarks::Remark& remark : other.remarks_.sorted()) remarks_.add(remark);
  std::ranges::move(other.others_, std::back_inserter(others_));
}

void Totals::write_others(stream::Writer& writer) {
  for (const remarks::Remark& remark : remarks_.sorted()) remarks::write_record(remark, writer);
  std::ranges::sort(others_);
  for (const std::string& record : others_) writer.line(record);
}

}  // namespace profpipe::merge
