#include "merge/reading.h"

#include <algorithm>

#include "cli/progress.h"
#include "kinds/formats.h"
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

/// Returns how many records no sum took.
size_t add_stream(io::Input& input, const kind::Source& source, const SumList& sums) {
  std::vector<std::unique_ptr<kind::Feed>> feeds;
  for (kind::Sum* sum : sums) feeds.push_back(sum->feed(source));
  size_t passed_over = 0;
  stream::Reader(input, source.threads).for_each([&](const stream::Record& record) {
    if (std::ranges::none_of(feeds, [&](const auto& feed) { return feed->add(record); }))
      ++passed_over;
  });
  for (const auto& feed : feeds) feed->finish();
  return passed_over;
}

/// The records that ingest gives for one section of a file.
std::string import_section(io::Input& input, const kinds::Format& section,
                           const kinds::Options& options, const Warn& warn) {
  io::StringOutput records;
  stream::Writer writer(records);
  const std::vector<std::string> binaries;
  const std::vector<std::string> inputs = {input.name()};
  const kind::Ingestion ingestion{writer, warn, 1, binaries, inputs, [] { return nullptr; }};
  const kind::Importer importer = section.make_importer(options, ingestion);
  importer.read(input, section.signature);
  importer.finish();
  writer.finish();
  return records.text();
}

}  // namespace

io::Format add_input(io::Input& input, const kind::Source& source, const SumList& sums,
                     bool accepts_native) {
  const io::Format format = accepts_native ? io::detect_format(input) : io::Format::kStream;
  if (format == io::Format::kStream) {
    add_stream(input, source, sums);
  } else if (format != io::Format::kEmpty) {
    add_native(input, format, source, sums);
  }
  return format;
}

InputReader::InputReader(const Reading& reading, const kinds::Options& options, const Warn& warn)
    : reading_(reading),
      options_(options),
      inputs_(expand(reading.inputs, warn)),
      context_{options.policy, pool_, names_, warn, reading.threads} {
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

void InputReader::add_file(io::Input& input, const kind::Source& source,
                           const SumList& sums) const {
  const io::Format format = add_input(input, source, sums, reading_.accepts_native);
  if (format == io::Format::kEmpty && input.name().ends_with(".profraw"))
    source.warn(input.name() + ": it is empty, as when the program was killed");
  for (const kinds::Format* section : kinds::importers_of(input, format)) {
    if (section->is_section_of == nullptr) continue;
    io::Input records = io::Input::from_memory(
        input.name(), import_section(input, *section, options_, source.warn));
    if (add_stream(records, source, sums) > 0)
      source.warn(concat(input.name(), ": its ", section->name, " section is left out"));
  }
}

void InputReader::add(size_t index, names::Interner& names, const SumList& sums) {
  io::Input input(paths_[index]);
  const Warn warn = warn_later(index);
  const auto threads = static_cast<unsigned>(std::max<size_t>(1, reading_.threads / paths_.size()));
  const kind::Source source{names, warn, index, inputs_[index].weight, reading_.shard, threads};
  if (reading_.failure_mode == FailureMode::kAny) return add_file(input, source, sums);
  const io::Format format = io::detect_format(input);
  if (std::ranges::any_of(sums, [&](kind::Sum* sum) { return sum->adds_all_or_nothing(format); }))
    return add_file(input, source, sums);

  // The input is summed on its own first, so that nothing of a bad one is counted.
  Sums own;
  for (const kind::Sum* sum : sums) own.add(sum->make_empty());
  add_file(input, source, own.all);
  for (size_t i = 0; i < sums.size(); ++i) sums[i]->absorb(*own.all[i]);
}

void InputReader::add_to(const SumList& sums) {
  std::vector<names::Interner> interners(reading_.threads, names::Interner(pool_));
  cli::Progress progress(reading_.filter, inputs_.size(), "input");
  for_each_index(inputs_.size(), reading_.threads, [&](size_t index, unsigned worker) {
    try {
      add(index, interners[worker], sums);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      if (reading_.failure_mode == FailureMode::kAny) throw;
      warn_later(index)(error.what());
      ++skipped_;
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
