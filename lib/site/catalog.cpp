#include "site/catalog.h"

#include <llvm/ADT/SmallString.h>

#include <algorithm>
#include <filesystem>

namespace profpipe::site {

int32_t Catalog::add_file(std::string_view file, std::string_view path) {
  if (file.empty()) return kNoFile;
  const names::StringTable::Added spelling =
      path.empty() ? spellings_.add(file)
                   : spellings_.add(llvm::SmallString<256>({file, "\n", path}).str());
  if (!spelling.is_new) return file_by_spelling_[spelling.number];
  const auto [name, found] = find_source(file, path, sources_);
  const names::StringTable::Added known =
      identities_.add(found ? std::filesystem::canonical(*found).native() : name);
  if (known.is_new) files_.push_back({name, found});
  std::string& kept = files_[known.number].path;
  if (std::pair(name.size(), name) < std::pair(kept.size(), kept)) kept = name;
  return file_by_spelling_.emplace_back(known.number);
}

uint32_t Catalog::add_function(std::string_view symbol, std::string_view demangled) {
  const auto [name, is_new] = symbols_.add(symbol);
  if (is_new) {
    names_.push_back({symbols_[name], symbols_.keep(demangled)});
    function_by_name_.push_back(functions_.size());
    functions_.push_back({name});
  }
  return function_by_name_[name];
}

uint32_t Catalog::add_namesake(uint32_t function, Place definition) {
  functions_.push_back({functions_[function].name, definition, true});
  return functions_.size() - 1;
}

/// When the paths are sorted by their ends, each shares its longest end with a neighbour.
void Catalog::label_files() {
  std::vector<std::pair<std::string, File*>> reversed;
  for (File& file : files_)
    reversed.emplace_back(std::string(file.path.rbegin(), file.path.rend()) + '/', &file);
  std::ranges::sort(reversed);
  for (size_t i = 0; i < reversed.size(); ++i) {
    const auto& [own, file] = reversed[i];
    size_t shared = 0;
    for (const size_t other : {i - 1, i + 1}) {
      if (other >= reversed.size()) continue;
      shared = std::max<size_t>(
          shared, std::ranges::mismatch(own, reversed[other].first).in1 - own.begin());
    }
    const size_t length = std::min(own.find('/', shared), file->path.size());
    file->label = length == 0 ? file->path : file->path.substr(file->path.size() - length);
  }
}

void Catalog::demangle(const names::DemangleOptions& demangling, const Warn& warn) {
  FewWarnings warnings(warn);
  names::Demangler chosen(demangling, std::ref(warnings));
  names::Demangler shortening({names::Style::kShort, ""}, [](const std::string&) {});
  if (chosen.is_outside()) {
    for (const Name& name : names_) chosen.want(name.symbol);
  }
  std::string text;
  for (Name& name : names_) {
    text.clear();
    if (chosen.is_outside()) {
      name.full = symbols_.keep(chosen(name.symbol));
    } else {
      chosen.append(name.symbol, text);
      if (name.full.empty()) name.full = symbols_.keep(text);
    }
    if (name.symbol.find('(') != std::string_view::npos) {
      // GCC's remarks have readable names, which end with a list of their template arguments.
      text = names::shortened(name.full.substr(0, name.full.find(" [with ")));
    } else if (name.full == text) {
      text.clear();
      shortening.append(name.symbol, text);
    } else {
      text = names::shortened(name.full);
    }
    name.shortened = text == name.full ? name.full : symbols_.keep(text);
  }
  warnings.finish("names stay mangled");
}

void Catalog::finish(const names::DemangleOptions& demangling, const Warn& warn) {
  for (File& file : files_) {
    if (file.has_notes() || file.source) file.page = page_name(file.path);
    file.is_system = source::is_system_path(file.path);
  }
  label_files();
  demangle(demangling, warn);
}

}  // namespace profpipe::site
