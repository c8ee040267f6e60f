// Counter layouts as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include "stream/reader.h"
#include "stream/writer.h"
#include "symbols/counter_layout.h"

namespace profpipe::symbols {

constexpr std::string_view kLayoutKind = "instr-symbol";

void write_layout(const CounterLayout& layout, std::string_view module, const names::Pool& pool,
                  stream::Writer& writer);

/// Every index in the result is valid, or else this throws RecordError.
CounterLayout read_layout(const stream::Record& record, names::Interner& names);

}  // namespace profpipe::symbols
