// The ctxprof and ctxprof-flat records.
#pragma once

#include "ctxprof/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::ctxprof {

/// `forest` must be as Profile::take_sorted leaves it.
void write_records(const Forest& forest, const Labels& labels, stream::Writer& writer);

/// False for a record of another kind. The names in it go to `labels`.
bool read_record(const stream::Record& record, Forest& forest, Labels& labels);

}  // namespace profpipe::ctxprof
