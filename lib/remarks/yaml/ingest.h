// Turning remark YAML into records on several threads, in the order of the input.
#pragma once

#include "io/input.h"
#include "kind/conversion.h"
#include "remarks/import.h"

namespace profpipe::remarks {

/// Writes the records of `first`, and of all the YAML files that directly follow it. A build has
/// many small files, which thus share the threads.
void ingest_yaml(io::Input& first, Import& import, const kind::Ingestion& ingestion);

}  // namespace profpipe::remarks
