#include "sample/perf/formats.h"

#include <memory>

#include "sample/perf/address_records.h"
#include "sample/perf/conversion.h"
#include "sample/perf/reading/data_reader.h"
#include "sample/perf/reading/event.h"
#include "sample/perf/reading/script_reader.h"
#include "sample/records.h"
#include "sample/sum/accumulator.h"
#include "support/llvm/guard.h"
#include "support/text.h"

namespace profpipe::sample::perf {
namespace {

class RecordingImporter {
 public:
  RecordingImporter(const Options& options, const kind::Ingestion& ingestion)
      : options_(options),
        ingestion_(ingestion),
        warn_(ingestion.warn),
        binaries_(options.open_binaries(ingestion.binaries, warn_)),
        sum_(binaries_, warn_) {}

  void read(io::Input& input, io::Format format) {
    add(format == io::Format::kPerfScript ? read_perf_script(input) : read_perf_data(input, warn_));
  }

  void finish() {
    losses_.finish("recordings lost samples");
    if (binaries_.empty()) {
      if (options_.skips_symbolization) return sum_.check_event(options_.event);
      throw Error("a perf recording needs --binary FILE; ", sum_.inventory().describe());
    }
    const EventCounts& event = sum_.choose_event(options_.event);
    report_unused(event);
    if (options_.skips_symbolization) return write_addresses(event);
    write_profile(event);
  }

 private:
  void add(const Recording& recording) {
    if (recording.lost > 0) {
      losses_(concat(recording.name, ": the kernel lost ", counted(recording.lost, "sample"),
                     "; record with a larger -m or a lower -F"));
    }
    sum_.add(recording);
    if (!binaries_.empty() || !options_.skips_symbolization) return;
    for (const EventCounts& event : recording.events) {
      if (!is_event_called(event.name, options_.event)) continue;
      for (const auto& [file, counts] : event.by_file)
        write_address_records(event, counts, recording.files[file].path, nullptr,
                              ingestion_.writer);
    }
  }

  static bool has_counts(const EventCounts& event, uint32_t binary) {
    return event.by_file.contains(binary) && !event.by_file.at(binary).empty();
  }

  void report_unused(const EventCounts& event) const {
    const uint64_t outside = event.samples - samples_inside(event);
    if (outside > 0) {
      warn_(concat(outside, " of ", counted(event.samples, "sample"), of_event(event), " (",
                   percent(outside, event.samples), ") fell outside the ",
                   binaries_.size() == 1 ? "binary" : "binaries"));
    }
    if (event.has_call_chains)
      warn_("call chains are ignored; the profile is not context-sensitive");
    for (uint32_t i = 0; i < binaries_.size(); ++i) {
      if (has_counts(event, i)) continue;
      warn_(concat(binaries_[i]->identity().name, ": no samples fell in it; ",
                   sum_.inventory().describe()));
    }
  }

  void write_addresses(const EventCounts& event) const {
    for (const auto& file : event.by_file) {
      Binary& binary = *binaries_[file.first];
      const std::string& name = binary.identity().name;
      guarded(name,
              [&] { write_address_records(event, file.second, name, &binary, ingestion_.writer); });
    }
  }

  void write_profile(const EventCounts& event) const {
    names::Pool pool;
    names::Interner names(pool);
    Accumulator functions;
    std::vector<std::string> origins;
    for (uint32_t i = 0; i < binaries_.size(); ++i) {
      origins.push_back(binaries_[i]->identity().name);
      if (!has_counts(event, i)) continue;
      guarded(origins.back(), [&] {
        Accumulator::Feed feed(functions, i);
        for (Function& function : convert(sum_, event, i, *binaries_[i], names, warn_))
          feed.add(function);
      });
    }
    Profile profile = functions.finish(pool, origins, warn_);
    write_records(profile, pool, ingestion_.writer);
  }

  const Options& options_;
  const kind::Ingestion& ingestion_;
  const Warn& warn_;
  FewWarnings losses_{warn_};
  std::vector<std::unique_ptr<Binary>> binaries_;
  RecordingSum sum_;
};

}  // namespace

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion) {
  const auto importer = std::make_shared<RecordingImporter>(options, ingestion);
  return {[importer](io::Input& input, io::Format format) { importer->read(input, format); },
          [importer] { importer->finish(); }};
}

}  // namespace profpipe::sample::perf
