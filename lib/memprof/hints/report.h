// The hints for a whole profile, and the ways to write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/output.h"
#include "memprof/hints/tally.h"
#include "names/pool.h"
#include "stream/writer.h"

namespace profpipe::memprof {

enum class ReportFormat : uint8_t { kText, kStream, kLlvm };

struct ReportOptions {
  std::vector<std::string> inputs;
  std::string output;
  ReportFormat format = ReportFormat::kText;
  Settings settings;
  Grouping grouping = Grouping::kInline;
  std::string site_log;
  std::vector<std::string> name_files;
  bool sweeps = false;
  double max_wrong = 5;
  size_t top = 20;
  unsigned threads = 1;
};

struct Report {
  struct Line {
    Decision decision;
    uint64_t id = 0;     // The hash of the call's frames.
    uint64_t bytes = 0;  // Of the contexts that count here.
    int cold_from = -1;
  };

  /// The profile must be finished. It and the rest must outlive this.
  Report(const Profile& profile, const names::Pool& pool, const Sites& sites,
         const ReportOptions& options);

  Hint hint(const Line& site, const Outcome& outcome) const;
  const Profile::Entry& entry(const Outcome& outcome) const {
    return profile.entries()[outcome.member.entry];
  }

  const Profile& profile;
  const names::Pool& pool;
  const ReportOptions& options;
  std::vector<Line> sites;  // The most bytes first.
  Tally tally;
};

/// The lines of -memprof-report-hinted-sizes.
void write_llvm_lines(const Report& report, io::Output& output);

/// What hint-report does.
void report_hints(const ReportOptions& options, const Warn& warn);

}  // namespace profpipe::memprof
