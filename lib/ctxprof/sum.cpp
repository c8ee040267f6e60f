#include "ctxprof/sum.h"

#include "ctxprof/records.h"

namespace profpipe::ctxprof {

Forest read_settled(const std::vector<std::string>& paths, kind::OnConflict rule,
                    const Warn& warn) {
  Sum sum;
  Forest forest;
  std::vector<std::string> inputs;
  for (const std::string& path : paths) {
    io::Input input(path);
    stream::Reader(input).for_each([&](const stream::Record& record) {
      if (!read_record(record, forest, sum.labels)) return;
      sum.profile.add(forest, 1);
      sum.layouts.add(forest, 1, {inputs.size(), record.line_number()});
    });
    inputs.push_back(input.name());
  }
  const std::vector<Conflict> conflicts = sum.layouts.conflicts();
  report_conflicts(conflicts, rule, sum.labels, inputs, warn);
  forest = sum.profile.take_sorted(warn);
  settle_conflicts(forest, conflicts, rule, warn);
  return forest;
}

}  // namespace profpipe::ctxprof
