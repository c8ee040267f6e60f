// Writes some of the remarks, with the topics and messages that they use, for assets/remarks.js.
//
// The integers are written by column, in a few bytes each. A browser decodes them straight into
// typed arrays, without an object for each remark.
#pragma once

#include <span>

#include "site/page.h"
#include "site/remarks/table.h"

namespace profpipe::site {

/// Writes an object with the remarks `ids`, followed by those of their reasons that it still lacks.
/// The ids must be sorted.
void write_excerpt(const RemarkTable& table, std::span<const uint32_t> ids, Indexes& indexes,
                   stream::JsonWriter& json);

/// Writes [type, pass, name, change, whether it is bookkeeping, whether a copy was vectorized].
void write_topic(const Topic& topic, stream::JsonWriter& json);

}  // namespace profpipe::site
