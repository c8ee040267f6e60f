// The source files and functions that the site's pages refer to by index, with the annotations to
// show on each source file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "names/demangle/demangler.h"
#include "names/pool.h"
#include "names/string_table.h"
#include "site/sources.h"
#include "stream/json_writer.h"

namespace profpipe::site {

class Catalog {
 public:
  /// A note under a line of source.
  struct Mark {
    uint32_t line = 0;
    uint32_t column = 0;
    std::string label;
    std::string text;
    std::string link;  // A URL relative to the root of the site.
  };

  struct File {
    std::string path;
    std::optional<std::string> source = {};
    bool has_remarks = false;
    std::vector<Mark> marks = {};
    std::map<uint32_t, uint64_t> heat = {};  // The sample count of each line.

    /// Whether the file has annotations, in which case a missing source deserves a warning.
    bool has_notes() const { return has_remarks || !marks.empty(); }
    bool has_page() const { return has_notes() || source; }
  };

  /// Returns the index of the file, or -1 for an empty path.
  int64_t add_file(std::string_view path);

  /// Returns the index of the function. `demangled` may be empty, and must outlive the catalog.
  uint32_t add_function(std::string_view name, std::string_view demangled);
  uint32_t add_function(const names::Pool& pool, names::Name name) {
    return add_function(pool.label(name), pool.demangled(name));
  }

  std::vector<File>& files() { return files_; }
  const std::vector<File>& files() const { return files_; }

  void find_sources(const SourceOptions& options);

  /// Adds the members `files` and `functions`, which assets/catalog.js reads.
  void write(stream::JsonWriter& json, const names::DemangleOptions& demangling,
             const Warn& warn) const;

 private:
  void write_functions(stream::JsonWriter& json, const names::DemangleOptions& demangling,
                       const Warn& warn) const;

  names::StringTable spellings_;
  std::vector<uint32_t> file_by_spelling_;
  names::StringTable paths_;
  std::vector<File> files_;
  names::StringTable functions_;
  // Each function's demangled name from the stream, if any.
  std::vector<std::string_view> demangled_;
};

}  // namespace profpipe::site
