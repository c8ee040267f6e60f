#include "merge/merge.h"

#include <algorithm>
#include <typeinfo>

#include "kinds/kinds.h"
#include "merge/other_records.h"

namespace profpipe::merge {
namespace {

/// The sums of all the kinds, with the inputs added.
class Totals {
 public:
  Totals(const Options& options, InputReader& reader) : context_(reader.context()) {
    for (const kinds::Kind& kind : kinds::all_kinds()) {
      if (kind.make_sum == nullptr) continue;
      sums_.add(kind.make_sum(options.kinds));
      names_.push_back(kind.name);
    }
    sums_.add(std::make_unique<OtherRecords>());
    names_.emplace_back("other");
    reader.add_to(sums_.all);
  }

  bool has(std::string_view kind) const {
    return !sums_.all[std::ranges::find(names_, kind) - names_.begin()]->is_empty();
  }

  void write_records(stream::Writer& writer) const {
    for (kind::Sum* sum : sums_.all) sum->finish(context_);
    for (kind::Sum* sum : sums_.all) sum->write_records(context_, writer);
  }

  /// Hands each sum to the target of its own type. Throws if that would leave any records behind.
  void move_into(const kind::SumList& targets) const {
    for (size_t i = 0; i < sums_.all.size(); ++i) {
      kind::Sum& sum = *sums_.all[i];
      const auto target = std::ranges::find_if(
          targets, [&](kind::Sum* one) { return typeid(*one) == typeid(sum); });
      if (target != targets.end()) {
        (*target)->absorb(sum);
      } else if (!sum.is_empty()) {
        throw Error("the format that the output's name implies cannot hold the ", names_[i],
                    " records among the inputs; choose a format, or another name");
      }
    }
  }

 private:
  const kind::Context& context_;
  Sums sums_;
  std::vector<std::string_view> names_;  // Of the kind of each sum.
};

void warn_of_idle_selection(const kind::Context& context) {
  if (context.policy.selection.is_given() && !context.policy.selection.is_applied())
    context.warn("there are no samples or counters, and only those are selected or renamed");
}

void write_native(const Options& options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.output);
  if (!options.format->is_text && output->is_terminal())
    throw UsageError("a binary profile is not for a terminal; use -o FILE");
  InputReader reader(options.reading, options.kinds, warn);
  const auto add_inputs = [&](const kind::SumList& sums) { reader.add_to(sums); };
  options.format->emit(options.kinds, {reader.context(), *output, add_inputs, reader.paths()});
  warn_of_idle_selection(reader.context());
  output->commit();
}

/// Inputs can be pipes, so which kinds they hold is known only once they have been summed.
void write_implied(const kinds::Format& format, const Options& options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.output);
  InputReader reader(options.reading, options.kinds, warn);
  const Totals totals(options, reader);
  if (totals.has(format.implied_by.kind)) {
    const auto add_inputs = [&](const kind::SumList& sums) { totals.move_into(sums); };
    format.emit(options.kinds, {reader.context(), *output, add_inputs, reader.paths()});
    output->commit();
  } else {
    stream::Writer writer(*output);
    totals.write_records(writer);
    writer.finish();
  }
  warn_of_idle_selection(reader.context());
}

}  // namespace

void run(const Options& options, const Warn& warn) {
  if (options.format != nullptr) return write_native(options, warn);
  for (const kinds::Format& format : kinds::all_formats()) {
    if (!format.implied_by.suffix.empty() && options.output.ends_with(format.implied_by.suffix))
      return write_implied(format, options, warn);
  }
  stream::write_stream(options.output, [&](stream::Writer& writer) {
    InputReader reader(options.reading, options.kinds, warn);
    Totals(options, reader).write_records(writer);
    warn_of_idle_selection(reader.context());
  });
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
