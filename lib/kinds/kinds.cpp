#include "kinds/kinds.h"

#include "ctxprof/kind.h"
#include "instr/kind.h"
#include "memprof/kind.h"
#include "remarks/kind.h"
#include "sample/kind.h"

namespace profpipe::kinds {

const std::vector<Kind>& all_kinds() {
  static const std::vector<Kind> kinds = {
      {.name = "sample",
       .plural = "samples",
       .make_sum = [](const Options& options) { return sample::make_sum(options.sample); },
       .make_summarizer = sample::make_summarizer,
       .make_comparison = sample::make_comparison},
      {.name = "instr",
       .plural = "counters",
       .make_sum = [](const Options& options) { return instr::make_sum(options.instr); },
       .make_summarizer = instr::make_summarizer,
       .make_comparison = instr::make_comparison},
      {.name = "remark",
       .plural = "remarks",
       .ignores_repeats = true,
       .make_sum = [](const Options&) { return remarks::make_sum(); },
       .make_summarizer = remarks::make_summarizer,
       .make_comparison = remarks::make_comparison},
      {.name = "memprof",
       .make_sum = [](const Options&) { return memprof::make_sum(); },
       .tallies = {{"bytes allocated", "function", "total_size"},
                   {"allocations", "function", "alloc_count"}}},
      {.name = "hint",
       .tallies = {{"bytes of hints", "type", "bytes"},
                   {"bytes of hints", "verdict", "bytes"},
                   {"bytes of hints", "fate", "bytes"}}},
      {.name = "ctxprof",
       .make_sum = [](const Options&) { return ctxprof::make_sum(); },
       .make_summarizer = ctxprof::make_summarizer,
       .tallies = {{"entries of roots", "function", "root_entries"}}},
      {.name = "symbol", .tallies = {{"symbols", "linkage"}, {"symbols", "module"}}},
      {.name = "rename", .tallies = {{"samples renamed", "tier", "samples"}}},
      {.name = "ambiguous", .tallies = {{"samples left ambiguous", "function", "samples"}}},
      {.name = "unmatched", .tallies = {{"samples left unmatched", "function", "samples"}}},
      {.name = "weak-variants", .tallies = {{"functions with variants", "differs"}}},
  };
  return kinds;
}

}  // namespace profpipe::kinds
