// Writes perf.data as perf does. The numbers are from perf_event.h, and not the reader's constants.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "../../support.h"
#include "sample/perf/attribution/observations.h"
#include "sample/perf/reading/data_reader.h"

namespace profpipe::testing {

/// Little-endian words.
inline std::string words(const std::vector<uint64_t>& values) {
  std::string bytes;
  for (const uint64_t value : values) {
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

constexpr uint64_t halves(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

inline std::string padded(std::string text) {
  text.resize(text.size() / 8 * 8 + 8);
  return text;
}

inline std::string record(uint32_t type, const std::string& body, uint16_t misc = 0) {
  return words({halves(type, misc | (body.size() + 8) << 16)}) + body;
}

struct Attr {
  static constexpr uint64_t kIpTidTime = 7;
  static constexpr uint64_t kSize = 96;

  uint32_t type = 1;  // With `config`, this is cpu-clock.
  uint64_t config = 0;
  uint64_t sample_type = kIpTidTime;
  uint64_t read_format = 0;
  uint64_t branch_sample_type = 0;
  uint64_t id = 1;

  std::string bytes() const {
    constexpr uint64_t kSampleIdAll = 1 << 18;
    return words({halves(type, kSize), config, 1000, sample_type, read_format, kSampleIdAll, 0, 0,
                  0, branch_sample_type, 0, 0});
  }
};

// These records have the fields of the default Attr.

inline std::string sample_at(uint64_t time, uint32_t pid, uint64_t ip,
                             const std::string& rest = "") {
  return record(9, words({ip, halves(pid, pid), time}) + rest);
}

inline std::string mmap_at(uint64_t time, uint32_t pid, uint64_t start, const std::string& path,
                           uint64_t offset = 0, uint64_t size = 0x1000) {
  return record(1, words({halves(pid, pid), start, size, offset}) + padded(path) +
                       words({halves(pid, pid), time}));
}

inline std::string fork_at(uint64_t time, uint32_t pid, uint32_t tid, uint32_t parent) {
  return record(7, words({halves(pid, parent), halves(tid, parent), time, halves(pid, tid), time}));
}

inline std::string exit_at(uint64_t time, uint32_t pid, uint32_t tid) {
  return record(4, words({halves(pid, 1), halves(tid, 1), time, halves(pid, tid), time}));
}

inline std::string exec_at(uint64_t time, uint32_t pid) {
  return record(3, words({halves(pid, pid)}) + padded("app") + words({halves(pid, pid), time}),
                1 << 13);
}

inline std::string end_of_round() { return record(68, ""); }

/// What `perf record -o -` writes.
inline std::string piped(const std::string& records, const std::vector<Attr>& attrs = {{}}) {
  std::string bytes = "PERFILE2" + words({16});
  for (const Attr& attr : attrs) bytes += record(64, attr.bytes() + words({attr.id}));
  return bytes + records;
}

/// A file with one event. `features` has the sections that follow the data, by number.
inline std::string perf_file(const std::string& records,
                             const std::map<unsigned, std::string>& features = {},
                             const Attr& attr = {}) {
  constexpr uint64_t kIds = 104;
  constexpr uint64_t kAttrs = kIds + 8;
  constexpr uint64_t kEntrySize = Attr::kSize + 16;
  constexpr uint64_t kData = kAttrs + kEntrySize;
  uint64_t bits = 0;
  std::string table;
  std::string sections;
  for (const auto& [number, section] : features) {
    bits |= uint64_t{1} << number;
    table +=
        words({kData + records.size() + 16 * features.size() + sections.size(), section.size()});
    sections += section;
  }
  return "PERFILE2" +
         words({104, kEntrySize, kAttrs, kEntrySize, kData, records.size(), 0, 0, bits, 0, 0, 0,
                attr.id}) +
         attr.bytes() + words({kIds, 8}) + records + table + sections;
}

/// Lists what an event counted, as "PATH ADDRESS SAMPLES" or "PATH FROM>TO-UNTIL COUNT".
inline std::vector<std::string> counts_of(const sample::perf::Recording& recording,
                                          size_t event = 0) {
  const auto hex = [](uint64_t address) {
    return address == sample::perf::kOutside ? "?" : concat(std::hex, address);
  };
  std::vector<std::string> lines;
  for (const auto& [file, counts] : recording.events.at(event).by_file) {
    const std::string& path = recording.files[file].path;
    for (const auto& [address, hits] : counts.hits)
      lines.push_back(concat(path, " ", hex(address), " ", hits.samples));
    for (const auto& [trace, count] : counts.traces) {
      lines.push_back(concat(path, " ", hex(trace.from), ">", hex(trace.to), "-", hex(trace.until),
                             " ", count));
    }
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace profpipe::testing
