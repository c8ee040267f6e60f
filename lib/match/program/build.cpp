#include "match/program/build.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "io/format.h"
#include "names/name_list.h"
#include "names/suffix.h"
#include "symbols/records.h"
#include "symbols/replay/database.h"

namespace profpipe::match {
namespace {

/// Orders tables by size and then by content, so that the choice between two copies of a function
/// does not depend on the order of the input.
auto preference(const symbols::LocationTable& locations, const names::Pool& pool) {
  uint64_t hash = locations.checksum;
  for (const symbols::Site& site : locations.sites) {
    hash = mix(hash + site.block,
               site.key() + (site.callee == Name::kNone ? 0 : pool.guid(site.callee)));
    hash = mix(hash, site.shape << 2 | (site.is_light ? 2 : 0) | (site.calls_indirectly ? 1 : 0));
  }
  for (const symbols::Block& block : locations.blocks)
    hash = mix(hash + block.parent, block.percent << 1 | (block.loops ? 1 : 0));
  return std::pair(locations.sites.size(), hash);
}

}  // namespace

Build::Build(const std::vector<std::string>& paths, bool of_probes, names::Pool& pool,
             unsigned threads, const stream::Visit& visit)
    : pool_(pool), names_(pool) {
  for (const std::string& path : paths) {
    io::Input input(path);
    if (symbols::is_database(input)) {
      throw Error(input.name(), ": expected symbol records or a list of names, found a ",
                  "compilation database; run symbols on it first");
    }
    const io::Format format = io::detect_format(input);
    if (format == io::Format::kStream) {
      stream::Reader(input, threads).for_each([&](const stream::Record& record) {
        read(record, of_probes);
        if (visit) visit(record);
      });
    } else if (format == io::Format::kUnknown || format == io::Format::kEmpty) {
      names::read_name_list(input, [&](std::string_view name, char type) {
        has_linked_names_ |= type != 0;
        const bool is_data = std::string_view("bBdDrRvV").find(type) != std::string_view::npos &&
                             !name.starts_with("_ZTV");
        if (!is_data) add_for_loader(names_.intern(name)).is_defined = true;
      });
    } else {
      io::refuse_format(input, format, "symbol records or a list of names");
    }
  }
}

Build::Function& Build::add(Name name) {
  const uint32_t i = names::index(name);
  if (i >= indexes_.size()) indexes_.resize(i + 1, kAbsent);
  if (indexes_[i] == kAbsent) {
    indexes_[i] = static_cast<uint32_t>(functions_.size());
    functions_.push_back({name});
  }
  return functions_[indexes_[i]];
}

Build::Function& Build::add_for_loader(Name name) {
  Function& exact = add(name);
  const std::string_view text = pool_.text(name);
  const std::string_view stem = names::profile_name(text);
  return stem.size() == text.size() ? exact : add(names_.intern(stem));
}

void Build::read(const stream::Record& record, bool of_probes) {
  if (record.kind() != symbols::kSymbolKind && record.kind() != symbols::kVtableKind) return;
  const symbols::SymbolRecord symbol(record);
  const std::optional<std::string_view> path = symbol.file();
  Function function{.line = symbol.line().value_or(0),
                    .file = path ? files_.add(*path).number : kNoFile,
                    .prototype = symbol.prototype(),
                    .is_optimized = symbol.is_optimized(),
                    .locations = symbol.locations(of_probes, names_)};
  function.locations.sites.shrink_to_fit();
  has_locations_ |= !function.locations.sites.empty();
  for (symbols::Site& site : function.locations.sites) {
    if (site.callee != Name::kNone) site.callee = add_for_loader(site.callee).name;
  }
  Function& kept = add_for_loader(symbol.intern_name(names_));
  if (pool_.has_text(kept.name)) {
    const std::string_view name = pool_.text(kept.name);
    if (const std::string_view whole = names::whole_function(name); whole.size() < name.size())
      combine(add(names_.intern(whole)), function);
  }
  combine(kept, std::move(function));
}

uint64_t Build::digest() const {
  uint64_t sum = 0;
  for (const Function& function : functions_) {
    sum += mix(mix(pool_.guid(function.name), function.line),
               preference(function.locations, pool_).second);
  }
  return sum;
}

std::string_view Build::path_of(const Function& function) const {
  return function.file == kNoFile ? "" : files_[function.file];
}

/// Merges another record of a function; inline functions and templates have one in each module that
/// uses them. Optimized copies each lack different sites, so their union is kept. Otherwise the
/// unoptimized or the larger copy is kept.
void Build::combine(Function& kept, Function other) {
  kept.is_defined = true;
  kept.prototype = std::max(kept.prototype, other.prototype);
  if (other.locations.sites.empty()) return;
  const bool is_first = kept.locations.sites.empty();
  // Modules spell the directory of one header in different ways.
  const auto file_name = [&](const Function& function) {
    return path_of(function).substr(path_of(function).rfind('/') + 1);
  };
  kept.has_name_collision |=
      !is_first && (kept.line != other.line || file_name(kept) != file_name(other));
  if (kept.has_name_collision) {
    for (const symbols::Site& site :
         llvm::concat<const symbols::Site>(kept.locations.sites, other.locations.sites))
      if (!site.is_ignored) namesake_sites_.emplace(kept.name, site.key());
  }
  if (is_first || std::pair(other.line, path_of(other)) < std::pair(kept.line, path_of(kept))) {
    kept.line = other.line;
    kept.file = other.file;
  }
  if (kept.is_optimized && other.is_optimized) {
    kept.locations.append(other.locations);
    std::ranges::sort(kept.locations.sites, {}, [&](const symbols::Site& site) {
      return std::pair(site.callee == Name::kNone ? 0 : pool_.guid(site.callee), site.block);
    });
    kept.locations.normalize();
    kept.has_name_collision |= kept.locations.checksum != other.locations.checksum;
  } else if (is_first || std::pair(!other.is_optimized, preference(other.locations, pool_)) >
                             std::pair(!kept.is_optimized, preference(kept.locations, pool_))) {
    kept.is_optimized = other.is_optimized;
    kept.locations = std::move(other.locations);
  }
}

}  // namespace profpipe::match
