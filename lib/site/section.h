#pragma once

#include <string_view>

#include "site/heat.h"
#include "site/page.h"
#include "stream/reader.h"
#include "symbols/definitions.h"

namespace profpipe::site {

/// What the sections of one site have in common.
struct Report {
  explicit Report(const SourceOptions& sources) : catalog(sources) {}

  /// Where the symbol records define the function with this GUID, if they do.
  Place definition_of(uint64_t guid) {
    const symbols::Definition* found = definitions.find(guid);
    return found == nullptr ? Place() : Place{catalog.add_file(found->file), found->line};
  }

  Catalog catalog;
  Heat heat{catalog};
  symbols::Definitions definitions;
};

/// A page of the site that is built from records of certain kinds. It is drawn by the function in
/// assets/ that is registered under the section's name.
class Section {
 public:
  virtual ~Section() = default;

  /// Returns the base name of the page's file.
  virtual std::string_view name() const = 0;

  /// Called for every record that is not a remark. A section ignores the kinds that it does not
  /// show.
  virtual void read(const stream::Record& record) = 0;

  /// Called after the last record. A section that has line counts adds them to the heat here.
  virtual void finish(Report& /*report*/, const Warn& /*warn*/) {}

  virtual bool is_empty() const = 0;

  /// Adds the members of the page's data, and adds its source annotations to the catalog.
  virtual void write(Report& report, Page& page) = 0;
};

}  // namespace profpipe::site
