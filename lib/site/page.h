// One HTML file of the site.
//
// A page holds its own data as JSON, with only the files and functions that it mentions, so the
// time to open it does not depend on the size of the site. The script builds the content from that
// data.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "site/catalog.h"
#include "site/numbering.h"
#include "stream/json_writer.h"

namespace profpipe::site {

/// Translates the catalog's indexes for the reader of some data. Here they stay as they are.
class Indexes {
 public:
  virtual ~Indexes() = default;
  virtual int32_t file(int32_t index) { return index; }
  virtual uint32_t function(uint32_t index) { return index; }
};

class Page : public Indexes {
 public:
  /// Full names run to kilobytes, so a page that does not search them leaves out the long ones. The
  /// script loads those from the data files of the index when they are asked for.
  enum class Names : uint8_t { kFull, kShort };

  /// `view` names the function in assets/ that draws the page.
  Page(std::string_view view, Names names);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;

  /// The writer of the members of the page's data.
  stream::JsonWriter& json() { return json_; }

  int32_t file(int32_t index) override {
    return index == kNoFile ? kNoFile : static_cast<int32_t>(files_(index));
  }
  uint32_t function(uint32_t index) override { return functions_(index); }

  /// Writes [file, line].
  void write_place(Place place) { json_.row(file(place.file), place.line); }

  struct Frame {
    std::span<const std::string_view> pages;  // The pages that the header links to.
    std::string_view root = {};               // The way from the page to the root of the site.
    bool highlights = false;
  };

  /// Ends the data and returns the file's text. The catalog must be finished.
  std::string finish(const Catalog& catalog, const Frame& frame);

 private:
  Names names_;
  stream::Buffer data_;
  stream::JsonWriter json_{data_};
  Numbering files_;
  Numbering functions_;
};

/// Whether `html` was written by render, and not by the user.
bool is_own_page(std::string_view html);

/// These write the rows that assets/catalog.js reads.
void write_file(stream::JsonWriter& json, const Catalog::File& file);
void write_function(stream::JsonWriter& json, const Catalog& catalog, uint32_t function,
                    Indexes& indexes, size_t longest_name);

}  // namespace profpipe::site
