#include "memprof/command_line.h"

#include "support/text.h"

namespace profpipe::memprof {

void add_file_options(cli::Command& command, Options& options) {
  command.option(
      "memprof-version", "N", "Write version 2, 3 (default) or 4 of a MemProf profile.",
      [&options](const std::string& text) { options.version = cli::whole_number(text, 2, 4); });
  command.flag("memprof-full-schema",
               "Store all MemProf counters, not just the four that hints need.",
               options.has_full_schema);
}

void add_hint_options(cli::Command& command, Settings& settings) {
  const auto into = [](uint32_t& target) {
    return [&target](const std::string& text) {
      target = static_cast<uint32_t>(cli::whole_number(text, 0, UINT32_MAX));
    };
  };
  command.option("cold-threshold", "PERCENT",
                 "Hint a site cold if this share of its bytes is (default: 100).",
                 into(settings.cold_threshold));
  command.alias("memprof-matching-cold-threshold");
  command.option("callsite-threshold", "PERCENT",
                 "Discard non-cold contexts below a call with this cold share (default: 100).",
                 into(settings.callsite_threshold));
  command.alias("memprof-callsite-cold-threshold");
  command.option("cold-density", "D",
                 "Cold needs fewer than D accesses per byte and second (default: 0.05).",
                 [&settings](const std::string& text) {
                   const std::optional<double> density = parse_number<double>(text);
                   if (!density || !(*density >= 0 && *density < 1e38))
                     throw UsageError("expected a number from 0, found ", excerpt(text));
                   settings.cold_density = static_cast<float>(*density);
                 });
  command.alias("memprof-lifetime-access-density-cold-threshold");
  command.option("cold-lifetime", "SECONDS", "Cold needs this mean lifetime (default: 200).",
                 into(settings.cold_lifetime));
  command.alias("memprof-ave-lifetime-cold-threshold");
  command.flag("hot-hints", "Tell hot contexts from other non-cold ones.", settings.hints_hot);
  command.alias("memprof-use-hot-hints");
  command.option("hot-density", "D",
                 "Hot needs more than D accesses per byte and second (default: 1000).",
                 into(settings.hot_density));
  command.alias("memprof-min-ave-lifetime-access-density-hot-threshold");
  command.flag("keep-not-cold", "Prune no non-cold contexts.", settings.keeps_not_cold);
  command.alias("memprof-keep-all-not-cold-contexts");
  command.prefix("mllvm", "Does nothing, so that flags can be pasted from a build.");
  command.flag("memprof-report-hinted-sizes", "Does nothing, likewise.", [](bool) {});
  command.flag("memprof-print-match-info", "Does nothing, likewise.", [](bool) {});
}

}  // namespace profpipe::memprof
