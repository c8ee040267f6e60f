#include "kind/shard.h"

#include "support/error.h"
#include "support/text.h"

namespace profpipe::kind {

Shard parse_shard(const std::string& text) {
  const std::string_view whole = text;
  const size_t slash = whole.find('/');
  const std::optional<uint64_t> index = parse_number(whole.substr(0, slash));
  const std::optional<uint64_t> count = parse_number(whole.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *count == 0 || *index > *count)
    throw UsageError("expected I/N with N from 1 and I up to N, found ", excerpt(text));
  return {*index % *count, *count};
}

}  // namespace profpipe::kind
