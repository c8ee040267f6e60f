#pragma once

#include <string_view>

#include "site/catalog.h"
#include "stream/reader.h"

namespace profpipe::site {

/// A page of the site, made from records of some kinds. The function in assets/ that is registered
/// under its name draws it.
class Section {
 public:
  virtual ~Section() = default;

  /// The stem of its files.
  virtual std::string_view name() const = 0;

  /// Sees every record.
  virtual void read(const stream::Record& record) = 0;
  virtual bool is_empty() const = 0;

  /// Adds the members of the page's data, and its marks on the sources.
  virtual void write(Catalog& catalog, stream::JsonWriter& json) = 0;
};

}  // namespace profpipe::site
