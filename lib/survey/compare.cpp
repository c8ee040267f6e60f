#include "survey/compare.h"

#include "remarks/compare/compare.h"
#include "remarks/records.h"
#include "remarks/set.h"
#include "sample/sum/gatherer.h"
#include "sample/views/overlap.h"
#include "support/text.h"

namespace profpipe::survey {
namespace {

struct Side {
  Side(const std::string& path, names::Pool& pool, const Warn& warn)
      : gatherer(pool, io::input_name(path)),
        remarks({path}, [&](const stream::Record& record) { gatherer.read(record); }),
        samples(gatherer.finish(warn)) {}

  sample::Gatherer gatherer;
  remarks::Set remarks;
  sample::Profile samples;
};

struct Comparison {
  Comparison(const CompareOptions& options, const Warn& warn)
      : before(options.before, pool, warn),
        after(options.after, pool, warn),
        differences(remarks::compare(before.remarks, after.remarks)) {
    if (before.samples.functions.empty() != after.samples.functions.empty()) {
      warn("only one side has samples, so they are not compared");
    } else if (((before.samples.flags ^ after.samples.flags) &
                (sample::kContexts | sample::kProbes)) != 0) {
      warn("the samples are of unlike kinds, so they are not compared");
    } else if (!before.samples.functions.empty()) {
      overlap = sample::overlap(before.samples, after.samples, pool, options.top);
    } else if (before.remarks.empty() && after.remarks.empty()) {
      warn("neither side has samples or remarks, and nothing else is compared");
    }
  }

  names::Pool pool;
  Side before;
  Side after;
  remarks::Differences differences;
  std::optional<sample::Overlap> overlap;
};

std::string format(const remarks::Remark& remark) {
  std::string line = remark.change == remarks::Change::kAdded ? "+ " : "- ";
  if (remark.location)
    line += concat(remark.location->file, ":", remark.location->line, ":", remark.location->column,
                   ": ");
  line += concat(word_for(remark.type, remarks::kTypeNames), " ", remark.pass, ": ");
  for (const remarks::Argument& argument : remark.arguments) line += argument.value;
  return printable(line) + "\n";
}

}  // namespace

void compare(const CompareOptions& options, const Warn& warn) {
  size_t regressions = 0;
  if (options.writes_text) {
    io::write_output(options.output, [&] {
      const Comparison found(options, warn);
      std::string text = found.overlap ? format_overlap(*found.overlap, found.pool, warn) : "";
      for (const remarks::Remark& remark : found.differences.remarks) text += format(remark);
      regressions = found.differences.regressions;
      return text;
    });
  } else {
    stream::write_stream(options.output, [&](stream::Writer& writer) {
      const Comparison found(options, warn);
      if (found.overlap) write_overlap(*found.overlap, found.pool, writer);
      for (const remarks::Remark& remark : found.differences.remarks) write_record(remark, writer);
      regressions = found.differences.regressions;
    });
  }
  if (options.fails_on_regression && regressions > 0)
    throw CheckFailed(counted(regressions, "new missed optimization"));
}

}  // namespace profpipe::survey
