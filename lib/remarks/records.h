// Remarks as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include <string>
#include <vector>

#include "remarks/remark.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::remarks {

void write_record(const Remark& remark, stream::Writer& writer);

/// Returns false if the record is of another kind. The remark points into the record.
bool read_record(const stream::Record& record, Remark& remark);

}  // namespace profpipe::remarks
