#pragma once

#include "instr/options.h"
#include "kind/policy.h"
#include "memprof/options.h"
#include "remarks/options.h"
#include "sample/options.h"
#include "sample/perf/options.h"

namespace profpipe::kinds {

/// The options of every kind. The rows of the two tables hand each kind its own.
struct Options {
  kind::Policy policy;
  sample::Options sample;
  sample::perf::Options perf;
  remarks::Options remarks;
  memprof::Options memprof;
  instr::Options instr;
};

}  // namespace profpipe::kinds
