#include "instr/raw/reader.h"

#include <llvm/ADT/SmallVector.h>

namespace profpipe::instr::raw {
namespace {

/// The sums of programs may take this much, and a multiple of the size of the result besides. A
/// program whose sum has been evicted has its names decoded again, which llvm-profdata always does.
constexpr size_t kBaseBudget = size_t{12} << 20;
constexpr size_t kBudgetPerResultByte = 3;

}  // namespace

std::shared_ptr<Reader::Program> Reader::find(const Sections& run) {
  llvm::SmallVector<std::shared_ptr<Program>, 2> candidates;
  {
    const std::scoped_lock lock(programs_mutex_);
    for (const auto& program : programs_) {
      if (program->layout().may_describe(run)) candidates.push_back(program);
    }
  }
  for (const auto& program : candidates) {
    if (!program->layout().describes(run)) continue;
    program->last_use = ++clock_;
    return program;
  }
  return nullptr;
}

std::shared_ptr<Reader::Program> Reader::find_or_create(const File& file, const Sections& run,
                                                        const kind::Source& source) {
  if (auto known = find(run)) return known;
  const std::scoped_lock creating(creation_mutex_);
  if (auto known = find(run)) return known;
  evict();
  auto program = std::make_shared<Program>(file, run, source.names, options_);
  program->shard = source.shard;
  program->last_use = ++clock_;
  const std::scoped_lock lock(programs_mutex_);
  return programs_.emplace_back(std::move(program));
}

/// Only the thread that holds creation_mutex_ changes the list, so that thread may read it freely.
void Reader::evict() {
  size_t bytes = 0;
  for (const auto& program : programs_) bytes += program->bytes();
  while (bytes > kBaseBudget + kBudgetPerResultByte * target_.bytes()) {
    const auto oldest = std::ranges::min_element(
        programs_, {}, [](const auto& program) { return program->last_use.load(); });
    std::shared_ptr<Program> program;
    {
      const std::scoped_lock lock(programs_mutex_);
      program = std::move(*oldest);
      programs_.erase(oldest);
    }
    bytes -= program->bytes();
    program->is_evicted = true;
    drain(*program);
  }
}

void Reader::drain(Program& program) {
  const Metadata metadata = program.drain([&](const Record& record, uint64_t guid) {
    if (program.shard.has(guid)) target_.add(record, 1);
  });
  target_.add(metadata, 1, program.shard);
}

void Reader::add(const File& file, const kind::Source& source) {
  // A program and its shared libraries write their profiles end to end, with padding between.
  std::vector<std::pair<std::shared_ptr<Program>, Run>> runs;
  for (size_t start = 0; start != std::string_view::npos;) {
    io::ByteReader in = file.reader(file.bytes.substr(start));
    const Sections sections = read_sections(file, in);
    std::shared_ptr<Program> program = find_or_create(file, sections, source);
    Run run = program->layout().read_run(file, sections, in);
    runs.emplace_back(std::move(program), std::move(run));
    start = file.bytes.find_first_not_of('\0', file.bytes.size() - in.remaining());
  }

  std::vector<std::pair<uint64_t, uint64_t>> timestamps;
  for (const auto& [program, run] : runs) {
    program->add(run, source.weight, kind::origin_of(source.index, 0));
    if (program->is_evicted) drain(*program);
    timestamps.insert(timestamps.end(), run.timestamps.begin(), run.timestamps.end());
  }
  if (timestamps.empty()) return;
  std::ranges::sort(timestamps);
  Metadata traced;
  traced.traced_runs = 1;
  Trace& trace = traced.traces.emplace_back();
  for (const auto& [time, guid] : timestamps) trace.functions.push_back(guid);
  target_.add(traced, source.weight, source.shard);
}

void Reader::flush() {
  for (; !programs_.empty(); programs_.pop_back()) drain(*programs_.back());
}

}  // namespace profpipe::instr::raw
