// The files in data/, which the index loads in order to search and filter all the remarks.
//
// A page at a file:// URL can load scripts but cannot fetch, so each file is a script that hands
// one object to assets/loading.js. They are small enough for the page to stay responsive while it
// loads them, and to show its progress.
#pragma once

#include <string>
#include <vector>

#include "io/atomic/staging.h"
#include "site/remarks/table.h"

namespace profpipe::site {

constexpr size_t kRemarksPerFile = 1 << 16;
constexpr size_t kNamesPerFile = 1 << 12;

/// Returns the names of the files within data/. The catalog must be finished.
std::vector<std::string> write_data_files(const RemarkTable& table, const Catalog& catalog,
                                          const io::Staging& site, unsigned threads);

bool is_data_file_name(std::string_view name);

}  // namespace profpipe::site
