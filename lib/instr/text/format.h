// What the reader and the writer of LLVM's text format share.
#pragma once

#include <array>
#include <string_view>

#include "instr/record.h"

namespace profpipe::instr::text {

/// Stands for a call target or vtable that has no name.
constexpr std::string_view kExternalSymbol = "** External Symbol **";

constexpr std::string_view kTracesDirective = ":temporal_prof_traces";

struct Directive {
  std::string_view text;
  Flags flags;
  std::string_view comment;  // LLVM writes it before the directive.
};

/// A directive is written if the profile has all its flags and no earlier directive had them.
constexpr std::array<Directive, 5> kDirectives = {{
    {":csir", kIrLevel | kContextSensitive, "CSIR level Instrumentation Flag"},
    {":ir", kIrLevel, "IR level Instrumentation Flag"},
    {":entry_first", kEntryFirst, "Always instrument the function entry block"},
    {":instrument_loop_entries", kLoopEntries, "Always instrument the loop entry blocks"},
    {":single_byte_coverage", kByteCounters, "Instrument block coverage"},
}};

}  // namespace profpipe::instr::text
