// The records of --skip-symbolization, which profpipe-stream(5) describes.
#pragma once

#include <string_view>

#include "sample/perf/binary.h"
#include "stream/writer.h"

namespace profpipe::sample::perf {

/// Writes what `event` counted in the file called `name`. If the file's `binary` is given, ranges
/// and branches are checked against its instructions.
void write_address_records(const EventCounts& event, const AddressCounts& counts,
                           std::string_view name, Binary* binary, stream::Writer& writer);

}  // namespace profpipe::sample::perf
