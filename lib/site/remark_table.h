// The remarks as the site's script wants them: tables that refer to each other by index.
//
// Every page loads them. Messages repeat and names are long, so stored once each they are small
// enough to search in memory, and a page needs no data of its own beyond its source.
#pragma once

#include <vector>

#include "remarks/remark.h"
#include "site/catalog.h"

namespace profpipe::site {

/// Adds the members that assets/remarks.js reads. The remarks must be sorted, and outlive
/// `catalog`.
void write_remarks(const std::vector<remarks::Remark>& remarks, Catalog& catalog,
                   stream::JsonWriter& json);

}  // namespace profpipe::site
