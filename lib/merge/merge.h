// Summing many inputs: what merge does, and what emit does before it writes a profile.
#pragma once

#include <string>

#include "kinds/formats.h"
#include "merge/reading.h"

namespace profpipe::merge {

struct Options {
  Reading reading;
  kinds::Options kinds;
  std::string output = "-";
  const kinds::Format* format = nullptr;  // Without one, a stream of every kind is written.
};

void run(const Options& options, const Warn& warn);

/// Prints the files that would be read on standard output, as lines of "WEIGHT,FILE".
void list_inputs(const InputList& inputs, const Warn& warn);

}  // namespace profpipe::merge
