#include "site/remarks/namesakes.h"

#include <algorithm>

namespace profpipe::site {
namespace {

bool is_translation_unit(std::string_view path) {
  return std::ranges::any_of(std::array{".c", ".cc", ".cpp", ".cxx", ".m", ".mm"},
                             [&](const char* extension) { return path.ends_with(extension); });
}

/// Whether several files may each define a function of this name.
bool may_be_local(std::string_view symbol) {
  return !symbol.starts_with("_Z") || symbol.starts_with("_ZL") ||
         symbol.find("_GLOBAL__N_") != std::string_view::npos;
}

}  // namespace

void Namesakes::define(uint32_t function, Place place) {
  if (place.file != kNoFile && place.line > 0)
    lines_.try_emplace({function, place.file}, place.line);
}

/// Inlining a call reports the definition of the caller. So a function without a known definition
/// has no inlined code, and is defined in each translation unit that has its remarks.
void Namesakes::assume_definitions(std::span<const Row> rows) {
  std::vector<bool> is_open(catalog_.functions().size());
  for (uint32_t i = 0; i < is_open.size(); ++i)
    is_open[i] = may_be_local(catalog_.name_of(i).symbol);
  for (const auto& [key, line] : lines_) is_open[key.first] = false;
  for (const Row& row : rows) {
    if (is_open[row.function] && row.place.file != kNoFile &&
        is_translation_unit(catalog_.files()[row.place.file].path)) {
      lines_.try_emplace({row.function, row.place.file}, 0);
    }
  }
}

void Namesakes::tell_apart(std::span<Row> rows) {
  assume_definitions(rows);
  std::vector<uint32_t> definitions(catalog_.functions().size());
  for (const auto& [key, line] : lines_) ++definitions[key.first];
  for (const auto& [key, line] : lines_) {
    if (definitions[key.first] == 1)
      catalog_.functions()[key.first].definition = {key.second, line};
  }
  llvm::DenseMap<std::pair<uint32_t, int32_t>, uint32_t> namesakes;
  for (Row& row : rows) {
    if (definitions[row.function] < 2) continue;
    const auto own = lines_.find({row.function, row.place.file});
    if (own == lines_.end()) continue;
    const auto [namesake, is_new] = namesakes.try_emplace(own->first);
    if (is_new)
      namesake->second = catalog_.add_namesake(row.function, {row.place.file, own->second});
    row.function = namesake->second;
  }
}

}  // namespace profpipe::site
