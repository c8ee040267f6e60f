#include "memprof/hints/report.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "memprof/hints/reading.h"
#include "memprof/hints/records.h"
#include "memprof/hints/report_text.h"
#include "stream/guid_names.h"
#include "support/parallel.h"
#include "support/text.h"
#include "symbols/definitions.h"

namespace profpipe::memprof {
namespace {

void add_names(stream::GuidNames& known, const symbols::Definitions& definitions, Profile& profile,
               names::Pool& pool) {
  for (Frame& frame : profile.stacks().frames()) {
    if (const auto name = known.find(frame.function)) pool.intern(*name);
    if (const symbols::Definition* place = definitions.find(frame.function);
        place != nullptr && frame.file.empty()) {
      frame.file = place->file;
      frame.line = place->line_at(frame.offset);
    }
  }
}

Sites form_sites(const Profile& profile, const ReportOptions& options, const Warn& warn) {
  if (options.site_log.empty()) return group_sites(profile, options.grouping, options.threads);
  io::Input log(options.site_log);
  return logged_sites(profile, read_site_log(log), warn, options.threads);
}

void analyze(const ReportOptions& options, const Warn& warn,
             const std::function<void(const Report&)>& write) {
  symbols::Definitions definitions;
  stream::GuidNames known(options.name_files,
                          [&](const stream::Record& record) { definitions.read(record); });
  names::Pool pool;
  Profile profile = read_contexts(options.inputs, pool, options.threads, warn);
  if (profile.entries().empty()) throw Error("the input has no MemProf contexts");
  add_names(known, definitions, profile, pool);
  const Report report(profile, pool, form_sites(profile, options, warn), options);
  if (report.tally.total().bytes == UINT64_MAX)
    warn("the total of bytes overflowed, and stays at 2^64-1");
  write(report);
}

}  // namespace

Report::Report(const Profile& profile, const names::Pool& pool, const Sites& formed,
               const ReportOptions& options)
    : profile(profile), pool(pool), options(options) {
  sites.resize(formed.matched.size());
  for_each_index(sites.size(), options.threads, [&](size_t i, unsigned) {
    sites[i].decision = decide(formed.matched[i], profile, options.settings);
  });
  for (const Site& site : formed.unmatched)
    sites.push_back({leave_unmatched(site, profile, options.settings)});
  Stack call;
  for (Line& site : sites) {
    const Decision& decision = site.decision;
    profile.stacks().expand({entry(decision.outcomes.front()).stack.start, decision.depth}, call);
    site.id = hash_of(call);
    site.cold_from = decision.cold_from();
    for (const Outcome& outcome : decision.outcomes) {
      if (!outcome.member.counts_here) continue;
      const Hint told = hint(site, outcome);
      site.bytes = llvm::SaturatingAdd(site.bytes, told.bytes);
      tally.add(told);
    }
  }
  std::ranges::sort(sites, {}, [](const Line& site) {
    return std::tuple(~site.bytes, site.id, site.decision.verdict);
  });
}

Hint Report::hint(const Line& site, const Outcome& outcome) const {
  const Verdict verdict = site.decision.verdict;
  const bool has_hint = verdict == Verdict::kSingle || verdict == Verdict::kDominant;
  return {.verdict = verdict,
          .hint = has_hint ? std::optional(site.decision.hint) : std::nullopt,
          .cold_from = site.cold_from,
          .type = outcome.type,
          .fate = outcome.fate,
          .bytes = entry(outcome).counters[kTotalSize]};
}

void write_llvm_lines(const Report& report, io::Output& output) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Report::Line& site : report.sites) {
    for (const Outcome& outcome : site.decision.outcomes) {
      const Fate fate = outcome.fate;
      if (fate == Fate::kCloning || fate == Fate::kDuplicate || fate == Fate::kUnmatched) continue;
      const Profile::Entry& entry = report.entry(outcome);
      out << "MemProf hinting: Total size for ";
      if (fate != Fate::kHinted) out << word_for(fate, kFateNames) << " non-cold ";
      out << "full allocation context hash " << entry.hash;
      if (fate == Fate::kHinted) {
        out << " and " << word_for(site.decision.verdict, kVerdictNames) << " alloc type "
            << word_for(site.decision.hint, kTypeNames);
      } else if (fate == Fate::kDiscarded) {
        out << " for " << llvm::format("%5.2f", outcome.cold_percent) << "% cold bytes";
      }
      out << ": " << entry.counters[kTotalSize] << "\n";
      if (text.size() >= io::kWriteSize) output.write(std::exchange(text, ""));
    }
  }
  output.write(text);
}

void report_hints(const ReportOptions& options, const Warn& warn) {
  if (options.format == ReportFormat::kStream) {
    return stream::write_stream(options.output, [&](stream::Writer& writer) {
      analyze(options, warn, [&](const Report& report) { write_hint_records(report, writer); });
    });
  }
  const std::unique_ptr<io::Output> output = io::open_output(options.output);
  analyze(options, warn, [&](const Report& report) {
    if (options.format == ReportFormat::kLlvm) return write_llvm_lines(report, *output);
    output->write(format_report(report, warn));
  });
  output->commit();
}

}  // namespace profpipe::memprof
