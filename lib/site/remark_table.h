// The remarks as the site's script wants them: tables that refer to each other by index.
//
// Every page loads them. Messages repeat and names are long, so stored once each they are small
// enough to search in memory, and a page needs no data of its own beyond its source.
#pragma once

#include "remarks/set.h"
#include "site/catalog.h"
#include "site/heat.h"

namespace profpipe::site {

/// Adds the members that assets/remarks.js reads. `set` must outlive `catalog`. A remark without
/// hotness is as hot as its line.
void write_remarks(const remarks::Set& set, Heat& heat, Catalog& catalog, stream::JsonWriter& json);

}  // namespace profpipe::site
