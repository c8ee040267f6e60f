#include "sample/perf/reading/script_reader.h"

#include <map>
#include <unordered_map>

#include "io/lines.h"
#include "sample/perf/attribution/tally.h"
#include "sample/perf/reading/event.h"
#include "sample/perf/reading/script_line.h"
#include "support/text.h"

namespace profpipe::sample::perf {
namespace {

constexpr std::string_view kRecordPrefix = "PERF_RECORD_";
constexpr size_t kAddressWidth = 16;

class ScriptReader {
 public:
  explicit ScriptReader(io::Input& input) : lines_(input), recording_{input.name()} {}

  Recording read() {
    // Until a mapping says otherwise, code is taken to be where the binary asks to be loaded.
    tally_.apply(Mmap{.pid = kEveryProcess,
                      .size = UINT64_MAX,
                      .file = {.path = {}, .base = MappedFile::Base::kNone}});
    for (std::string_view line; lines_.next(line);) {
      consume(line, kByteOrderMark);
      read_line(line);
    }
    end_chain();
    name_events();
    return std::move(recording_);
  }

 private:
  /// A sample whose call chain follows on the next lines.
  struct Chain {
    std::string event;
    Sample sample;
    std::string path = {};
    bool has_heading = true;
  };

  void read_line(std::string_view raw) {
    const std::string_view line = trim(raw);
    // A blank line ends a chain only if the samples have no heading that would.
    if (line.empty() && chain_ && !chain_->has_heading) end_chain();
    if (line.empty() || line.starts_with('#')) return;
    const bool is_indented_as_frame = raw.starts_with('\t');
    if (is_indented_as_frame || (chain_ && line.starts_with("0x"))) return read_frame(line);

    end_chain();
    const size_t record = line.find(kRecordPrefix);
    if (record != std::string_view::npos)
      return read_record(line.substr(record + kRecordPrefix.size()));
    // Before a call chain, a line may hold only the task. An address would be padded further.
    const std::optional<uint32_t> task = parse_number<uint32_t>(line);
    if (task && raw.size() < kAddressWidth) {
      chain_ = {{}, {.pid = pid_of(task)}};
      return;
    }
    if (!parse_sample(line, parsed_))
      lines_.fail("expected a sample as perf script prints it, found ", excerpt(line));
    const Sample sample{.pid = pid_of(parsed_.task),
                        .ip = parsed_.ip.value_or(kOutside),
                        .period = parsed_.period,
                        .branches = parsed_.branches};
    if (!parsed_.ip && parsed_.branches.empty()) {
      chain_ = {std::string(parsed_.event), sample};
      return;
    }
    add(parsed_.event, sample, parsed_.path, false);
  }

  void read_frame(std::string_view line) {
    if (!parse_frame(line, parsed_))
      lines_.fail("expected a frame of a call chain, found ", excerpt(line));
    if (!chain_) chain_ = {.event = {}, .sample = {}, .has_heading = false};
    if (chain_->sample.ip == kOutside && parsed_.ip) {
      chain_->sample.ip = *parsed_.ip;
      chain_->path = parsed_.path;
    }
    if (parsed_.branches.empty()) return;
    chain_->sample.branches = parsed_.branches;
    end_chain();
  }

  void end_chain() {
    if (chain_) add(chain_->event, chain_->sample, chain_->path, chain_->sample.ip != kOutside);
    chain_.reset();
  }

  void add(std::string_view event, Sample sample, std::string_view path, bool has_chain) {
    sample.event = index_of(event);
    EventCounts& counts = recording_.events[sample.event];
    counts.has_call_chains |= has_chain;
    if (!sample.branches.empty()) {
      counts.has_branches = true;
      if (has_chain || sample.ip == kOutside) sample.ip = sample.branches.front().to;
      return tally_.add(sample);
    }
    if (!path.starts_with('/')) return tally_.add(sample);

    // Some versions of perf print the addresses of a call chain as offsets in their files.
    const MappedFile* file = tally_.file_of(sample);
    const bool is_mapped = file != nullptr && file->base != MappedFile::Base::kNone;
    if (is_mapped && (!has_chain || file->path == path)) return tally_.add(sample);
    const auto base = has_chain ? MappedFile::Base::kFileStart : MappedFile::Base::kNone;
    tally_.add_within({.path = std::string(path), .base = base}, sample);
  }

  /// `text` follows the prefix that the names of all records share.
  void read_record(std::string_view text) {
    if (consume(text, "MMAP2") || consume(text, "MMAP")) {
      read_mmap(expect(parse_mmap(text), "a mapping", text));
    } else if (consume(text, "FORK")) {
      const Fork fork = expect(parse_task(text), "a fork", text);
      pid_of_thread_[fork.tid] = fork.pid;
      tally_.apply(fork);
    } else if (consume(text, "EXIT")) {
      const Fork task = expect(parse_task(text), "an exit", text);
      pid_of_thread_.erase(task.tid);
      tally_.apply(Exit{task.pid, task.tid});
    } else if (consume(text, "COMM exec")) {
      tally_.apply(expect(parse_exec(text), "an exec", text));
    } else if (consume(text, "LOST lost ")) {
      recording_.lost += expect(parse_number(text), "a number of lost records", text);
    }
  }

  void read_mmap(Mmap mmap) {
    if (!std::exchange(has_mappings_, true)) tally_.forget_shared_mappings();
    tally_.apply(mmap);
    // The text may not say which process a sample is of, or what that inherited from its parent.
    // Such a sample goes to the last file that any process mapped at its address.
    mmap.pid = kEveryProcess;
    tally_.apply(mmap);
  }

  template <typename Value>
  Value expect(std::optional<Value> value, std::string_view what, std::string_view text) const {
    if (!value) lines_.fail("expected ", what, " as perf script prints it, found ", excerpt(text));
    return std::move(*value);
  }

  uint32_t pid_of(std::optional<uint32_t> task) const {
    if (!task) return kEveryProcess;
    const auto thread = pid_of_thread_.find(*task);
    return thread == pid_of_thread_.end() ? *task : thread->second;
  }

  uint32_t index_of(std::string_view event) {
    auto known = event_indexes_.find(event);
    if (known == event_indexes_.end()) {
      known = event_indexes_.emplace(event, recording_.events.size()).first;
      recording_.events.push_back({std::string(event)});
    }
    return known->second;
  }

  /// Names the events as the reader of perf.data does.
  void name_events() {
    std::map<std::string, unsigned> uses;
    for (const EventCounts& event : recording_.events)
      ++uses[std::string(plain_event_name(event.name))];
    for (EventCounts& event : recording_.events) {
      const std::string plain(plain_event_name(event.name));
      if (uses[plain] == 1) event.name = plain.empty() ? kUnnamedEvent : plain;
    }
  }

  io::LineReader lines_;
  Recording recording_;
  Tally tally_{recording_};
  ScriptSample parsed_;
  std::optional<Chain> chain_;
  std::map<std::string, uint32_t, std::less<>> event_indexes_;
  std::unordered_map<uint32_t, uint32_t> pid_of_thread_;
  bool has_mappings_ = false;
};

}  // namespace

Recording read_perf_script(io::Input& input) { return ScriptReader(input).read(); }

}  // namespace profpipe::sample::perf
