// Remarks as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include <string>
#include <vector>

#include "io/output.h"
#include "remarks/remark.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::remarks {

void write_record(const Remark& remark, stream::Writer& writer);
void append_record(const Remark& remark, stream::Buffer& out);

/// False if the record is of another kind. The remark lasts as long as the record.
bool read_record(const stream::Record& record, Remark& remark);

/// Writes the remarks of streams as YAML, in their order.
void emit_yaml(const std::vector<std::string>& paths, bool allow_empty, io::Output& output);

}  // namespace profpipe::remarks
