// Renders streams as a static web site.
#pragma once

#include <string>
#include <vector>

#include "names/demangle/demangler.h"
#include "site/sources.h"
#include "support/error.h"

namespace profpipe::site {

struct Options {
  std::vector<std::string> inputs;
  std::string output;  // The directory of the site, or the file for the records.
  SourceOptions sources;
  names::DemangleOptions demangling;
  bool highlights = true;
  unsigned threads = 1;
};

/// Writes the site for the records in the inputs. Nothing is written unless all inputs can be read.
void render(const Options& options, const Warn& warn);

/// Writes the heat that the source pages would show, as line-heat records.
void write_line_heat(const Options& options, const Warn& warn);

}  // namespace profpipe::site
