#include "merge/reading.h"

#include <algorithm>

#include "cli/progress.h"
#include "support/parallel.h"

namespace profpipe::merge {
namespace {

void add_native(io::Input& input, io::Format format, const kind::Source& source,
                const SumList& sums) {
  std::string expected = "a stream";
  for (kind::Sum* sum : sums) {
    if (sum->add_native(input, format, source)) return;
    if (!sum->native_description().empty()) (expected += " or ") += sum->native_description();
  }
  io::refuse_format(input, format, expected);
}

}  // namespace

void add_input(io::Input& input, const kind::Source& source, const SumList& sums,
               bool accepts_native) {
  if (accepts_native) {
    const io::Format format = io::detect_format(input);
    if (format == io::Format::kEmpty) return;
    if (format != io::Format::kStream) return add_native(input, format, source, sums);
  }
  std::vector<std::unique_ptr<kind::Feed>> feeds;
  for (kind::Sum* sum : sums) feeds.push_back(sum->feed(source));
  stream::Reader(input).for_each([&](const stream::Record& record) {
    for (const auto& feed : feeds) {
      if (feed->add(record)) return;
    }
  });
  for (const auto& feed : feeds) feed->finish();
}

InputReader::InputReader(const Reading& reading, const kind::Policy& policy, const Warn& warn)
    : reading_(reading),
      inputs_(expand(reading.inputs, warn)),
      context_{policy, pool_, names_, warn, reading.threads} {
  for (const WeightedInput& input : inputs_) {
    paths_.push_back(input.path);
    names_.push_back(io::input_name(input.path));
  }
}

/// Warnings are held back, so that they come in the order of the inputs whatever the threads do.
Warn InputReader::warn_later(size_t index) {
  return [this, index](const std::string& warning) {
    const std::scoped_lock lock(warnings_mutex_);
    warnings_.emplace(index, warning);
  };
}

void InputReader::add(size_t index, names::Interner& names, const SumList& sums) {
  io::Input input(paths_[index]);
  const Warn warn = warn_later(index);
  add_input(input, {names, warn, index, inputs_[index].weight, reading_.shard}, sums,
            reading_.accepts_native);
}

/// The input is summed on its own first, so that nothing of a bad one is counted.
void InputReader::add_or_skip(size_t index, names::Interner& names, const SumList& sums) {
  Sums own;
  for (const kind::Sum* sum : sums) own.add(sum->make_empty());
  try {
    add(index, names, own.all);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    warn_later(index)(error.what());
    ++skipped_;
    return;
  }
  for (size_t i = 0; i < sums.size(); ++i) sums[i]->absorb(*own.all[i]);
}

void InputReader::add_to(const SumList& sums) {
  std::vector<names::Interner> interners(reading_.threads, names::Interner(pool_));
  cli::Progress progress(reading_.filter, inputs_.size(), "input");
  for_each_index(inputs_.size(), reading_.threads, [&](size_t index, unsigned worker) {
    if (reading_.failure_mode == FailureMode::kAny) {
      add(index, interners[worker], sums);
    } else {
      add_or_skip(index, interners[worker], sums);
    }
    progress.step();
  });

  for (const auto& [index, warning] : warnings_) context_.warn(warning);
  if (skipped_ == 0) return;
  const bool may_be_empty =
      reading_.failure_mode == FailureMode::kWarn && context_.policy.allow_empty;
  if (skipped_ == inputs_.size() && !may_be_empty) throw Error("no input could be read");
  context_.warn(concat("skipped ", skipped_.load(), " of ", counted(inputs_.size(), "input")));
}

}  // namespace profpipe::merge
