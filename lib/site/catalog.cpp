#include "site/catalog.h"

#include <filesystem>

namespace profpipe::site {

using stream::JsonWriter;

int64_t Catalog::add_file(std::string_view path) {
  if (path.empty()) return -1;
  const names::StringTable::Added spelling = spellings_.add(path);
  if (spelling.is_new) {
    const std::string normal = std::filesystem::path(path).lexically_normal();
    const names::StringTable::Added file = paths_.add(normal);
    if (file.is_new) files_.push_back({normal});
    file_by_spelling_.push_back(file.number);
  }
  return file_by_spelling_[spelling.number];
}

uint32_t Catalog::add_function(std::string_view name, std::string_view demangled) {
  const names::StringTable::Added added = functions_.add(name);
  if (added.is_new) demangled_.push_back(demangled);
  return added.number;
}

void Catalog::find_sources(const SourceOptions& options) {
  for (File& file : files_) file.source = find_source(file.path, options);
}

/// A row is [short name, full name, linker's name].
void Catalog::write_functions(JsonWriter& json, const names::DemangleOptions& demangling,
                              const Warn& warn) const {
  FewWarnings warnings(warn);
  names::Demangler chosen(demangling, std::ref(warnings));
  names::Demangler shortening({names::Style::kShort, ""}, [](const std::string&) {});
  for (uint32_t i = 0; i < functions_.size(); ++i) chosen.want(functions_[i]);
  json.begin_array();
  for (uint32_t i = 0; i < functions_.size(); ++i) {
    const std::string_view name = functions_[i];
    const std::string_view ours = chosen(name);
    const std::string_view full =
        chosen.is_outside() || demangled_[i].empty() ? ours : demangled_[i];
    json.new_line().begin_array();
    json.string(chosen.is_outside() || full != ours ? names::shortened(full)
                                                    : std::string(shortening(name)));
    json.string(full);
    json.string(name);
    json.end_array();
  }
  json.end_array();
  warnings.finish("names stay mangled");
}

void Catalog::write(JsonWriter& json, const names::DemangleOptions& demangling,
                    const Warn& warn) const {
  json.key("files").begin_array();
  for (const File& file : files_) {
    json.new_line().row(file.path, file.has_page() ? page_name(file.path) : "",
                        file.source.has_value(), is_system_path(file.path));
  }
  json.end_array();
  write_functions(json.key("functions"), demangling, warn);
}

}  // namespace profpipe::site
