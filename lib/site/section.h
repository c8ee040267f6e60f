#pragma once

#include <string_view>

#include "site/catalog.h"
#include "stream/reader.h"

namespace profpipe::site {

/// A page of the site that is built from records of certain kinds. It is drawn by the function in
/// assets/ that is registered under the section's name.
class Section {
 public:
  virtual ~Section() = default;

  /// Returns the base name of the page's HTML and script files.
  virtual std::string_view name() const = 0;

  /// Called for every record that is not a remark. A section ignores the kinds that it does not
  /// show.
  virtual void read(const stream::Record& record) = 0;
  virtual bool is_empty() const = 0;

  /// Adds the members of the page's data to `json`, and its source annotations to `catalog`.
  virtual void write(Catalog& catalog, stream::JsonWriter& json) = 0;
};

}  // namespace profpipe::site
