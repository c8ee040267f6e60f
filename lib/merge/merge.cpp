#include "merge/merge.h"

#include "kinds/kinds.h"
#include "merge/other_records.h"

namespace profpipe::merge {
namespace {

void write_native(const Options& options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.output);
  if (!options.format->is_text && output->is_terminal())
    throw UsageError("a binary profile is not for a terminal; use -o FILE");
  InputReader reader(options.reading, options.kinds.policy, warn);
  const auto add_inputs = [&](kind::Sum& sum) { reader.add_to({&sum}); };
  options.format->emit(options.kinds, {reader.context(), *output, add_inputs, reader.paths()});
  output->commit();
}

void write_stream(const Options& options, stream::Writer& writer, const Warn& warn) {
  Sums sums;
  for (const kinds::Kind& kind : kinds::all_kinds()) {
    if (kind.make_sum != nullptr) sums.add(kind.make_sum(options.kinds));
  }
  sums.add(std::make_unique<OtherRecords>());

  InputReader reader(options.reading, options.kinds.policy, warn);
  reader.add_to(sums.all);
  for (kind::Sum* sum : sums.all) sum->finish(reader.context());
  for (kind::Sum* sum : sums.all) sum->write_records(reader.context(), writer);
}

}  // namespace

void run(const Options& options, const Warn& warn) {
  if (options.format != nullptr) return write_native(options, warn);
  stream::write_stream(options.output,
                       [&](stream::Writer& writer) { write_stream(options, writer, warn); });
}

void list_inputs(const InputList& inputs, const Warn& warn) {
  io::write_output("-", [&] {
    std::string text;
    for (const WeightedInput& input : expand(inputs, warn))
      text += concat(input.weight, ",", input.path, "\n");
    return text;
  });
}

}  // namespace profpipe::merge
