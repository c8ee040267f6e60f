#include "sample/perf/reading/record_decoder.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace profpipe::sample::perf {
namespace {

constexpr size_t kWord = sizeof(uint64_t);
constexpr size_t kMaxBuildIdSize = 20;

/// The addresses of a virtual machine mean nothing in its host's processes.
bool is_from_guest(uint16_t flags) {
  const uint16_t mode = flags & misc::kCpuMode;
  return mode == misc::kGuestKernel || mode == misc::kGuestUser;
}

/// Returns an empty string for the zeros that stand for an unknown build id.
std::string build_id_text(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos ? "" : llvm::toHex(bytes, true);
}

}  // namespace

void RecordDecoder::add_event(Fields attr, Fields ids) {
  table_.add(attr, ids);
  const Event& event = table_.events().back();
  recording_.events.push_back({.name = {},
                               .has_branches = event.records_every_branch(),
                               .has_call_chains = event.has(field::kCallChain)});
}

void RecordDecoder::decode(const Record& record) {
  Fields body = record.body;
  switch (record.type) {
    case RecordType::kSample: return decode_sample(record);
    case RecordType::kMmap:
    case RecordType::kMmap2: return decode_mmap(record);
    case RecordType::kFork:
    case RecordType::kExit: return decode_task(record);
    case RecordType::kComm:
      if ((record.misc & misc::kCommExec) != 0) add_change(record, Exec{body.u32()});
      return;
    case RecordType::kFinishedRound: return timeline_.end_round();
    case RecordType::kLost:
      body.skip(kWord);  // The id.
      lost_records_ += body.u64();
      return;
    case RecordType::kLostSamples: lost_samples_ += body.u64(); return;
    case RecordType::kAuxtrace: has_hardware_trace_ = true; return;
    case RecordType::kAttr: return decode_attr(body);
    case RecordType::kBuildId: return decode_build_id(record.misc, body);
    case RecordType::kFeature: {
      const uint64_t number = body.u64();
      return decode_feature(number, body);
    }
    default: return;
  }
}

void RecordDecoder::decode_attr(Fields body) {
  Fields start = body;
  start.skip(4);  // The type.
  const Fields attr = body.part(start.u32());
  add_event(attr, body);
}

void RecordDecoder::decode_feature(uint64_t number, Fields section) {
  if (number == feature::kEventNames) table_.read_names(section);
  while (number == feature::kBuildIds && section.remaining() > 0) {
    section.skip(4);  // The type, which is not filled in.
    const uint16_t flags = section.u16();
    const uint16_t size = section.u16();
    if (size < kRecordHeaderSize) section.fail("expected a build id, found a size of ", size);
    decode_build_id(flags, section.part(size - kRecordHeaderSize));
  }
}

void RecordDecoder::decode_build_id(uint16_t flags, Fields body) {
  if (is_from_guest(flags)) return;
  body.skip(4);  // The pid.
  std::string_view id = body.bytes(kMaxBuildIdSize);
  const uint8_t size = body.u32() & 0xff;
  if ((flags & misc::kBuildIdSize) != 0) id = id.substr(0, size);
  std::string_view path = body.text(body.remaining());
  // If perf found the kernel's image, it lists the kernel under that path.
  if ((flags & misc::kCpuMode) == misc::kKernel &&
      path.substr(path.rfind('/') + 1).starts_with("vmlinux")) {
    path = kKernelName;
  }
  build_ids_[std::string(path)] = build_id_text(id);
}

void RecordDecoder::add_change(const Record& record, Change change) {
  const std::optional<uint64_t> time = table_.time_of(record.body);
  time_ = time.value_or(time_);
  timeline_.add(time, std::move(change));
}

void RecordDecoder::decode_mmap(const Record& record) {
  if ((record.misc & misc::kMmapData) != 0 || is_from_guest(record.misc)) return;
  Fields body = record.body;
  Mmap mmap{.pid = body.u32()};
  body.skip(4);  // The tid.
  mmap.start = body.u64();
  mmap.size = body.u64();
  mmap.offset = body.u64();
  if (record.type == RecordType::kMmap2) {
    const uint8_t size = body.u32() & 0xff;
    const std::string_view id = body.bytes(kMaxBuildIdSize);  // Otherwise this holds the inode.
    if ((record.misc & misc::kMmapBuildId) != 0)
      mmap.file.build_id = build_id_text(id.substr(0, size));
    body.skip(kWord);  // The protection and the flags.
  }
  mmap.file.path = body.text(body.remaining());
  add_change(record, std::move(mmap));
}

void RecordDecoder::decode_task(const Record& record) {
  Fields body = record.body;
  const uint32_t pid = body.u32();
  const uint32_t parent = body.u32();
  const uint32_t tid = body.u32();
  if (record.type == RecordType::kExit) return add_change(record, Exit{pid, tid});
  add_change(record, Fork{pid, tid, parent});
}

void RecordDecoder::decode_sample(const Record& record) {
  Fields body = record.body;
  Sample sample{.event = table_.event_of_sample(body)};
  const Event& event = table_.events()[sample.event];
  std::optional<uint64_t> time;
  if (event.has(field::kIdentifier)) body.skip(kWord);
  if (event.has(field::kIp)) sample.ip = body.u64();
  if (event.has(field::kTid)) sample.pid = static_cast<uint32_t>(body.u64());
  if (event.has(field::kTime)) time = time_ = body.u64();
  if (event.has(field::kAddr | field::kId | field::kStreamId | field::kCpu))
    body.skip(event.size_of(field::kAddr | field::kId | field::kStreamId | field::kCpu));
  if (event.has(field::kPeriod)) sample.period = body.u64();
  increments_.clear();
  if (event.has(field::kRead)) decode_counters(event, body);
  if (is_from_guest(record.misc)) {
    sample.ip = kOutside;
  } else if (event.records_every_branch()) {
    decode_branches(event, body);
    sample.branches = branches_;
  }
  timeline_.add(time, sample);

  // With `{a,b}:S` only a takes samples, but each also tells how far b has counted since the last.
  for (const auto& [member, increment] : increments_) {
    if (member != sample.event && !recording_.events[member].has_branches)
      timeline_.add(time, Sample{member, sample.pid, sample.ip, increment});
  }
}

void RecordDecoder::decode_counters(const Event& event, Fields& body) {
  const auto size_of = [&](uint64_t parts) {
    return kWord * std::popcount(event.read_format & parts);
  };
  const size_t times_size = size_of(counter::kTimeEnabled | counter::kTimeRunning);
  const size_t value_size = kWord + size_of(counter::kId | counter::kLost);
  if ((event.read_format & counter::kGroup) == 0) return body.skip(times_size + value_size);

  const uint64_t count = body.u64();
  body.skip(times_size);
  Fields members = body.list(count, value_size);
  while ((event.read_format & counter::kId) != 0 && members.remaining() > 0) {
    Fields member = members.part(value_size);
    const uint64_t value = member.u64();
    const uint64_t id = member.u64();
    const std::optional<uint32_t> index = table_.find(id);
    if (!index) continue;
    const uint64_t previous = std::exchange(counter_values_[id], value);
    if (value > previous) increments_.emplace_back(*index, value - previous);
  }
}

void RecordDecoder::decode_branches(const Event& event, Fields& body) {
  constexpr size_t kEntrySize = 3 * kWord;  // The source, the target, and flags.
  if (event.has(field::kCallChain)) body.list(body.u64(), kWord);
  if (event.has(field::kRaw)) body.skip(body.u32());
  const uint64_t count = body.u64();
  if ((event.branch_sample_type & branch_filter::kHardwareIndex) != 0) body.skip(kWord);
  const char* entry = body.list(count, kEntrySize).bytes(count * kEntrySize).data();
  branches_.resize(count);
  for (Branch& branch : branches_) {
    using llvm::support::endian::read64le;
    branch = {read64le(entry), read64le(entry + kWord)};
    entry += kEntrySize;
  }
}

Recording RecordDecoder::finish(const Warn& warn) {
  timeline_.finish();
  for (MappedFile& file : recording_.files) {
    const auto known = build_ids_.find(file.path);
    if (file.build_id.empty() && known != build_ids_.end()) file.build_id = known->second;
  }
  const std::vector<std::string> names = table_.names();
  for (size_t i = 0; i < names.size(); ++i) {
    recording_.events[i].name = names[i];
    const Event& event = table_.events()[i];
    if (event.has(field::kBranchStack) && !event.records_every_branch()) {
      warn(concat(recording_.name, ": the branch records of ", printable(names[i]),
                  " are ignored, since they omit some kinds of branch; record with -b"));
    }
  }
  // Since Linux 6.0, perf reports the same losses in both ways.
  recording_.lost = std::max(lost_records_, lost_samples_);

  if (has_hardware_trace_) {
    warn(
        recording_.name +
        ": its hardware trace is ignored; turn that into branch records with perf inject --itrace");
  }
  if (timeline_.late_changes() > 0) {
    warn(concat(recording_.name, ": ", counted(timeline_.late_changes(), "record"),
                " of mappings and processes came too far out of order, so some samples may be "
                "misplaced; record with a smaller -m"));
  }
  return std::move(recording_);
}

}  // namespace profpipe::sample::perf
