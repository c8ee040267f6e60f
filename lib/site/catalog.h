// The source files and functions that the site's pages refer to by index.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "names/demangle/demangler.h"
#include "names/string_table.h"
#include "site/sources.h"

namespace profpipe::site {

constexpr int32_t kNoFile = -1;

/// A line of a file in the catalog. Line 0 means that the line is unknown.
struct Place {
  int32_t file = kNoFile;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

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
    std::string path;  // The shortest of its spellings.
    std::optional<std::string> source = {};
    bool is_annotated = false;  // Whether it has remarks or heat.
    std::vector<Mark> marks = {};

    // finish() sets these.
    std::string label = {};  // The shortest end of the path that no other file has.
    std::string page = {};   // Empty if the file has neither notes nor a source.
    bool is_system = false;

    bool has_notes() const { return is_annotated || !marks.empty(); }

    /// Whether the lack of its source deserves a warning.
    bool is_missing() const { return has_notes() && !source; }
  };

  struct Name {
    std::string_view symbol;
    std::string_view full;  // Until finish(), this is the stream's demangled name, if any.
    std::string_view shortened = {};
  };

  struct Function {
    uint32_t name = 0;
    Place definition = {};
    bool is_namesake = false;  // Whether a function of another file has the same name.
  };

  explicit Catalog(const SourceOptions& sources) : sources_(sources) {}

  /// Returns the index of the file, or kNoFile for an empty name. Names that lead to one source are
  /// one file, because debug information and remarks often spell them differently. For `path`, see
  /// find_source().
  int32_t add_file(std::string_view file, std::string_view path = {});

  /// Returns the index of the function. `demangled` may be empty.
  uint32_t add_function(std::string_view symbol, std::string_view demangled);

  /// Adds another function with the name of `function`, such as a static one in another file.
  uint32_t add_namesake(uint32_t function, Place definition);

  std::vector<File>& files() { return files_; }
  const std::vector<File>& files() const { return files_; }
  std::vector<Function>& functions() { return functions_; }
  const std::vector<Function>& functions() const { return functions_; }
  const Name& name_of(uint32_t function) const { return names_[functions_[function].name]; }

  /// Labels the files and demangles the names. Nothing may be added afterwards.
  void finish(const names::DemangleOptions& demangling, const Warn& warn);

 private:
  void label_files();
  void demangle(const names::DemangleOptions& demangling, const Warn& warn);

  const SourceOptions& sources_;
  names::StringTable spellings_;
  std::vector<int32_t> file_by_spelling_;
  names::StringTable
      identities_;  // Each file's canonical path, or its normal path if it is missing.
  std::vector<File> files_;

  names::StringTable symbols_;
  std::vector<Name> names_;
  std::vector<uint32_t> function_by_name_;
  std::vector<Function> functions_;
};

}  // namespace profpipe::site
