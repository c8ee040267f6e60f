// What the table of formats needs of perf recordings. A recording becomes a profile in four stages:
//
// - reading/ turns perf.data, or the text of `perf script`, into samples and process changes.
// - attribution/ counts the samples by address in each binary, and sums the recordings.
// - branches/ derives from branch records how often each instruction ran. Without them, timer/
//   estimates that from where the time went.
// - symbolization.h gives those counts to source lines or pseudo probes.
#pragma once

#include "kind/conversion.h"
#include "sample/perf/options.h"

namespace profpipe::sample::perf {

/// The importer writes one profile for all recordings when it finishes.
kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion);

}  // namespace profpipe::sample::perf
