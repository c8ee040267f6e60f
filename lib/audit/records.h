// Findings as `weak-variants` records. profpipe-stream(5) describes the fields.
#pragma once

#include "audit/finding.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::audit {

void write_record(const Finding& finding, stream::Writer& writer);

/// Returns false if the record is of another kind.
bool read_record(const stream::Record& record, Finding& finding);

}  // namespace profpipe::audit
