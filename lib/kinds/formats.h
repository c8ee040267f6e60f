// The table of native formats: how each is ingested and emitted, and which options it has.
//
// How a format is recognized is in the table of io/format.cpp instead. Every filter names the
// foreign file that it is handed, whereas only a filter that uses this table links LLVM's readers.
#pragma once

#include <string_view>
#include <vector>

#include "io/format.h"
#include "kind/conversion.h"
#include "kinds/options.h"

namespace profpipe::cli {
class Command;
}

namespace profpipe::kinds {

/// Adds a group of options to a command line. Formats share a group by naming the same function.
using OptionGroup = void (*)(cli::Command&, Options&);

struct Format {
  /// What io::detect_format calls such a file. It is kUnknown if the format is only written.
  io::Format signature = io::Format::kUnknown;

  /// For a format that is a section of another's file: whether a given file has that section.
  bool (*is_section_of)(io::Input&) = nullptr;

  /// Formats that name the same function share one importer.
  kind::Importer (*make_importer)(const Options&, const kind::Ingestion&) = nullptr;
  std::vector<OptionGroup> read_options = {};

  /// The value of emit's --format. It is empty if the format is only read.
  std::string_view name = {};
  void (*emit)(const Options&, const kind::Emission&) = nullptr;
  bool is_text = false;  // Only text is written to a terminal.
  std::vector<OptionGroup> write_options = {};

  /// Without a format flag, merge writes this format to a name with this suffix, if the inputs have
  /// records of this kind.
  struct Implication {
    std::string_view suffix;
    std::string_view kind;
  } implied_by = {};
};

const std::vector<Format>& all_formats();

/// The rows whose importers read a file with this signature, or a section of it.
std::vector<const Format*> importers_of(io::Input& input, io::Format signature);

/// The format that emit calls `name`, which must be one.
const Format& format_named(std::string_view name);

}  // namespace profpipe::kinds
