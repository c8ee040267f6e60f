// Rewriting a stale sample profile to fit a new build.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::match {

struct Options {
  std::vector<std::string> inputs;
  std::vector<std::string> symbols;
  std::vector<std::string> old_symbols;
  std::vector<std::string> renames;
  std::string report;
  std::optional<double> fail_below;  // A percentage of the samples.
  bool infers = true;
};

/// Writes the repaired samples, and then the records of other kinds. `say` gets the summary.
void run(const Options& options, stream::Writer& writer,
         const std::function<void(const std::string&)>& say, const Warn& warn);

}  // namespace profpipe::match
