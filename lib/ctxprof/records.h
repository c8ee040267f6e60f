// The ctxprof and ctxprof-flat records.
#pragma once

#include "ctxprof/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::ctxprof {

/// `forest` must be in the order that Profile::take_sorted returns.
void write_records(const Forest& forest, const Labels& labels, stream::Writer& writer);

/// Returns false for a record of another kind. Function names in the record are added to `labels`.
bool read_record(const stream::Record& record, Forest& forest, Labels& labels);

}  // namespace profpipe::ctxprof
