#include "memprof/hints/report_text.h"

#include <algorithm>
#include <iomanip>

#include "names/demangle/demangler.h"
#include "support/text.h"

namespace profpipe::memprof {
namespace {

constexpr size_t kContextsShown = 5;
constexpr size_t kCallersShown = 4;
constexpr int kBytesWidth = 16;

class Formatter {
 public:
  Formatter(const Report& report, const Warn& warn)
      : report_(report), demangler_({names::Style::kShort, ""}, warn) {}

  std::string format() {
    write_heading();
    write_totals();
    if (report_.options.sweeps) {
      write_sweep();
    } else {
      write_sites(false, "Sites by bytes");
    }
    write_sites(true,
                "Profiled, but matched by no call: malloc, code that changed or code not compiled");
    return out_.str();
  }

 private:
  void write_heading() {
    const ReportOptions& options = report_.options;
    out_ << "MemProf hints at cold threshold " << options.settings.cold_threshold << ".\n";
    if (!options.site_log.empty()) {
      out_ << "Exact for the matching pass of the compile in " << printable(options.site_log)
           << ".\n";
    } else {
      out_ << "This is an estimate: a profile cannot tell malloc from new, or what the early "
              "inliner\nwill do. --sites makes it exact.\n";
    }
    if (report_.tally.at_stake().captured == 0) {
      out_ << "No bytes are cold: that takes a mean lifetime of " << options.settings.cold_lifetime
           << " s (--cold-lifetime) and a density\nbelow " << options.settings.cold_density
           << " (--cold-density).\n";
    }
  }

  void write_bytes(uint64_t bytes, uint64_t whole) {
    out_ << std::setw(kBytesWidth) << with_commas(bytes) << std::setw(8) << percent(bytes, whole);
  }

  void write_totals() {
    const Amount& total = report_.tally.total();
    const auto row = [&](const Amount& amount, std::string_view label) {
      write_bytes(amount.bytes, total.bytes);
      out_ << std::setw(11) << with_commas(amount.contexts) << "  " << label << "\n";
    };
    out_ << "\n" << std::setw(kBytesWidth) << "bytes" << "   share   contexts\n";
    for (size_t part = 0; part < kPartNames.size(); ++part) {
      const Amount& amount = report_.tally.parts()[part];
      if (amount.contexts > 0 || part == 0) row(amount, kPartNames[part]);
    }
    row(total, "in all");
  }

  /// Consecutive thresholds with the same result are printed as one row.
  void write_sweep() {
    const auto rows = report_.tally.sweep();
    const SweepRow& whole = report_.tally.at_stake();
    const uint32_t best = report_.tally.recommend(report_.options.max_wrong);
    out_ << "\nthreshold" << std::setw(kBytesWidth + 8) << "cold captured"
         << std::setw(kBytesWidth + 8) << "non-cold made cold" << "  captured              wrong\n";
    for (int high = kOff, low = 0; high >= 0; high = low - 1) {
      const SweepRow& row = rows[high];
      low = high;
      while (low > 0 && rows[low - 1].captured == row.captured && rows[low - 1].wrong == row.wrong)
        --low;
      out_ << std::setw(9) << (low == high ? concat(high) : concat(high, "-", low));
      write_bytes(row.captured, whole.captured);
      write_bytes(row.wrong, whole.wrong);
      out_ << "  " << bar(row.captured, whole.captured) << "  " << bar(row.wrong, whole.wrong)
           << (std::cmp_equal(high, best) ? "  <-\n" : "\n");
    }
    out_ << "\nRecommended: -memprof-matching-cold-threshold=" << best << "\nIt captures "
         << percent(rows[best].captured, whole.captured) << " of the cold bytes and makes "
         << percent(rows[best].wrong, whole.wrong) << " of the non-cold bytes cold (--max-wrong "
         << report_.options.max_wrong << ").\n";
  }

  static std::string bar(uint64_t part, uint64_t whole) {
    constexpr size_t kWidth = 20;
    const size_t filled = part == 0 ? 0 : (__uint128_t{part} * kWidth + whole - 1) / whole;
    return std::string(filled, '#') + std::string(kWidth - filled, '.');
  }

  void write_sites(bool unmatched, std::string_view title) {
    std::vector<const Report::Line*> sites;
    for (const Report::Line& site : report_.sites) {
      const bool counts = std::ranges::any_of(site.decision.outcomes, [](const Outcome& outcome) {
        return outcome.member.counts_here;
      });
      if (counts && (site.decision.verdict == Verdict::kUnmatched) == unmatched)
        sites.push_back(&site);
    }
    const size_t shown = std::min(sites.size(), report_.options.top);
    if (shown == 0) return;
    out_ << "\n" << title;
    if (shown < sites.size()) out_ << " (top " << shown << " of " << sites.size() << ")";
    out_ << "\n";
    for (const Report::Line* site : std::span(sites).first(shown)) write_site(*site);
  }

  void write_site(const Report::Line& site) {
    const Decision& decision = site.decision;
    std::vector<Outcome> contexts;
    std::ranges::copy_if(decision.outcomes, std::back_inserter(contexts),
                         [](const Outcome& outcome) { return outcome.member.counts_here; });
    const auto bytes = [&](const Outcome& outcome) { return report_.hint(site, outcome).bytes; };
    std::ranges::stable_sort(contexts, std::greater(), bytes);

    Stack stack;
    report_.profile.stacks().expand(report_.entry(contexts.front()).stack, stack);
    out_ << "\n"
         << std::setw(kBytesWidth) << with_commas(site.bytes) << "  " << std::left << std::setw(25)
         << verdict_label(site) << std::right << chain(std::span(stack).first(decision.depth))
         << "\n";
    for (const Outcome& outcome :
         std::span(contexts).first(std::min(contexts.size(), kContextsShown))) {
      report_.profile.stacks().expand(report_.entry(outcome).stack, stack);
      out_ << std::setw(kBytesWidth) << with_commas(bytes(outcome)) << "    " << std::left
           << std::setw(23)
           << concat(word_for(outcome.type, kTypeNames), ", ", word_for(outcome.fate, kFateNames))
           << std::right << (stack.size() > decision.depth ? "  < " : "")
           << chain(std::span(stack).subspan(decision.depth)) << "\n";
    }
    if (contexts.size() > kContextsShown) {
      out_ << std::setw(kBytesWidth + 4) << "" << "and "
           << counted(contexts.size() - kContextsShown, "smaller context") << "\n";
    }
  }

  std::string verdict_label(const Report::Line& site) const {
    const Decision& decision = site.decision;
    const std::string_view verdict = word_for(decision.verdict, kVerdictNames);
    if (decision.verdict == Verdict::kUnmatched) return std::string(verdict);
    if (decision.verdict == Verdict::kSingle)
      return concat(verdict, " ", word_for(decision.hint, kTypeNames));
    return concat(verdict, ", ", percent(decision.cold_bytes, decision.total_bytes), " cold");
  }

  std::string chain(std::span<const Frame> frames) {
    std::string text;
    for (const Frame& frame : frames.first(std::min(frames.size(), kCallersShown)))
      text += (text.empty() ? "" : " < ") + label(frame);
    return frames.size() > kCallersShown ? text + " < ..." : text;
  }

  std::string function_label(uint64_t guid) {
    const names::Pool& pool = report_.pool;
    const names::Name name = pool.find(guid);
    if (name == names::Name::kNone) return std::to_string(guid);
    if (!pool.demangled(name).empty()) return names::shortened(pool.demangled(name));
    return std::string(demangler_(pool.text(name)));
  }

  std::string label(const Frame& frame) {
    const std::string name = function_label(frame.function);
    const std::string location =
        frame.file.empty()
            ? concat("+", frame.offset)
            : concat(" ", frame.file.substr(frame.file.rfind('/') + 1), ":", frame.line);
    return printable(concat(name, location, ":", frame.column));
  }

  const Report& report_;
  names::Demangler demangler_;
  std::ostringstream out_;
};

}  // namespace

std::string format_report(const Report& report, const Warn& warn) {
  return Formatter(report, warn).format();
}

}  // namespace profpipe::memprof
