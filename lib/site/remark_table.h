// Writes the remarks for the site's script, as tables that refer to each other by index.
//
// Every page loads these tables. Each distinct message and name is stored once, which makes them
// small enough to search in memory, so a source page needs no data beyond its own text.
#pragma once

#include "remarks/set.h"
#include "site/catalog.h"
#include "site/heat.h"

namespace profpipe::site {

/// Adds the members that assets/remarks.js reads. `set` must outlive `catalog`. A remark without
/// hotness gets the sample count of its line.
void write_remarks(const remarks::Set& set, Heat& heat, Catalog& catalog, stream::JsonWriter& json);

}  // namespace profpipe::site
