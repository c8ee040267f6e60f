// The index's own data: its first screen, and what it needs to find the rest.
//
// The first screen is the answer to a query without filters. It is worked out here, in the form
// that assets/query.js gives its answers, so that the page can show it without loading any data
// file.
#pragma once

#include "site/page.h"
#include "site/remarks/table.h"

namespace profpipe::site {

/// The catalog must be finished.
void write_index(const RemarkTable& table, const Catalog& catalog, Page& page);

/// Adds what every page with remarks needs in order to show their hotness and their long names.
void write_remark_settings(const RemarkTable& table, const Heat& heat, stream::JsonWriter& json);

}  // namespace profpipe::site
