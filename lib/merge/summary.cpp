#include "merge/summary.h"

#include "remarks/records.h"
#include "remarks/set.h"

namespace profpipe::merge {

std::vector<stream::Tally> summarize(const std::vector<std::string>& paths) {
  stream::Tally kinds{"records", {"kind"}};
  remarks::Set set;
  remarks::Remark scratch;
  stream::for_each_record(paths, [&](const stream::Record& record) {
    ++kinds.counts[{std::string(record.kind())}];
    if (remarks::read_record(record, scratch)) set.add(scratch);
  });

  const std::string of = "distinct remarks";
  stream::Tally types{of, {"type"}};
  stream::Tally passes{of, {"pass"}};
  stream::Tally names{of, {"pass", "name"}};
  stream::Tally functions{of, {"function"}, true};
  stream::Tally files{of, {"file"}, true};
  for (const remarks::Remark& remark : set.sorted()) {
    ++types.counts[{std::string(remarks::kTypeNames[static_cast<size_t>(remark.type)])}];
    ++passes.counts[{std::string(remark.pass)}];
    ++names.counts[{std::string(remark.pass), std::string(remark.name)}];
    ++functions.counts[{std::string(remark.function)}];
    ++files.counts[{std::string(remark.place ? remark.place->file : "")}];
  }
  return {kinds, types, passes, names, functions, files};
}

}  // namespace profpipe::merge
