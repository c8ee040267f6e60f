// The weak-variants record.
#pragma once

#include "audit/finding.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::audit {

void write_record(const Finding& finding, stream::Writer& writer);

/// False for a record of another kind.
bool read_record(const stream::Record& record, Finding& finding);

}  // namespace profpipe::audit
