// The remarks as the site's script wants them: tables that refer to each other by index.
//
// Every page loads this one file. Messages repeat and names are long, so stored once each they are
// small enough to search in memory, and a page needs no data of its own beyond its source.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "names/demangler.h"
#include "names/string_table.h"
#include "remarks/remark.h"
#include "site/sources.h"
#include "stream/json_writer.h"

namespace profpipe::site {

class Catalog {
 public:
  struct File {
    std::string path;
    std::optional<std::string> source;
    bool has_remarks = false;

    bool has_page() const { return has_remarks || source; }
  };

  /// The remarks must be sorted, and outlive this.
  Catalog(const std::vector<remarks::Remark>& remarks, const SourceOptions& sources);

  const std::vector<File>& files() const { return files_; }

  /// JavaScript that sets PROFPIPE. assets/model.js reads it.
  std::string script(const names::DemangleOptions& demangling, const Warn& warn) const;

 private:
  int64_t add_file(const std::optional<remarks::Place>& place);
  uint32_t add_function(std::string_view name, std::string_view demangled);
  uint32_t add_message(const remarks::Remark& remark);
  void write_functions(stream::JsonWriter& json, const names::DemangleOptions& demangling,
                       const Warn& warn) const;
  void write_reasons(stream::JsonWriter& json) const;

  const std::vector<remarks::Remark>& remarks_;
  names::StringTable paths_;
  std::vector<File> files_;
  names::StringTable functions_;
  std::vector<std::string_view> demangled_;  // By function, if the stream has it.

  // The rows of these are JSON.
  names::StringTable topics_;
  names::StringTable pieces_;
  names::StringTable messages_;
  stream::Buffer rows_;
};

}  // namespace profpipe::site
