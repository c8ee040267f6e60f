// A correlated raw profile holds only counters. Its records and names are in the program.
#pragma once

#include <string>
#include <vector>

#include "instr/raw/function.h"

namespace profpipe::instr {

struct Correlation {
  std::string program;  // Its name for messages.
  std::vector<raw::Function> functions;
  std::string names;  // A names section.
};

/// Finds among `programs` the one that wrote a profile, and reads its records. Throws if none did.
using Correlate = Correlation (*)(const std::vector<std::string>& programs, const File& file,
                                  const raw::Sections& sections);

}  // namespace profpipe::instr
