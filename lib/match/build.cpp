#include "match/build.h"

#include <algorithm>

#include "io/format.h"
#include "names/name_list.h"
#include "names/suffix.h"
#include "symbols/records.h"

namespace profpipe::match {
namespace {

/// Orders outlines by content, so that the choice among them does not depend on which came first.
auto richness(const symbols::Outline& outline, const names::Pool& pool) {
  uint64_t hash = outline.checksum;
  for (const symbols::Site& site : outline.sites) {
    hash = mix(hash + site.block,
               site.place() + (site.callee == Name::kNone ? 0 : pool.guid(site.callee)));
  }
  return std::pair(outline.sites.size(), hash);
}

}  // namespace

Build::Build(const std::vector<std::string>& paths, bool of_probes, names::Pool& pool)
    : pool_(pool), names_(pool) {
  for (const std::string& path : paths) {
    io::Input input(path);
    const io::Format format = io::detect_format(input);
    if (format == io::Format::kStream) {
      stream::Reader(input).for_each(
          [&](const stream::Record& record) { read(record, of_probes); });
    } else if (format == io::Format::kUnknown || format == io::Format::kEmpty) {
      names::read_name_list(input, [&](std::string_view name, char type) {
        has_linked_names_ |= type != 0;
        const bool is_data = std::string_view("bBdDrRvV").find(type) != std::string_view::npos &&
                             !name.starts_with("_ZTV");
        if (!is_data) add_for_loader(names_.intern(name)).is_defined |= type != 'U' && type != 'w';
      });
    } else {
      io::refuse_format(input, format, "symbol records or a list of names");
    }
  }
}

Build::Function& Build::add(Name name) {
  const uint32_t i = names::index(name);
  if (i >= places_.size()) places_.resize(i + 1, kAbsent);
  if (places_[i] == kAbsent) {
    places_[i] = static_cast<uint32_t>(functions_.size());
    functions_.push_back({name});
  }
  return functions_[places_[i]];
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
  const std::string_view path = symbol.file().value_or("");
  Function function{.line = symbol.line().value_or(0),
                    .file = static_cast<uint32_t>(names::hash_of(path.substr(path.rfind('/') + 1))),
                    .is_optimized = symbol.is_optimized(),
                    .outline = symbol.outline(of_probes, names_)};
  function.outline.sites.shrink_to_fit();
  has_outlines_ |= !function.outline.sites.empty();
  for (symbols::Site& site : function.outline.sites) {
    if (site.callee != Name::kNone) site.callee = add_for_loader(site.callee).name;
  }
  combine(add_for_loader(symbol.intern_name(names_)), std::move(function), pool_);
}

/// Inline functions and templates come once from each module that uses them.
void Build::combine(Function& kept, Function other, const names::Pool& pool) {
  kept.is_defined = true;
  if (other.outline.sites.empty()) return;
  kept.is_contested |=
      !kept.outline.sites.empty() && (kept.line != other.line || kept.file != other.file);
  if (kept.is_optimized && other.is_optimized) {
    kept.outline.append(other.outline);
    std::ranges::sort(kept.outline.sites, {}, [&](const symbols::Site& site) {
      return site.callee == Name::kNone ? 0 : pool.guid(site.callee);
    });
    kept.outline.tidy();
    kept.is_contested |= kept.outline.checksum != other.outline.checksum;
  } else if (kept.outline.sites.empty() ||
             std::pair(!other.is_optimized, richness(other.outline, pool)) >
                 std::pair(!kept.is_optimized, richness(kept.outline, pool))) {
    kept.line = other.line;
    kept.file = other.file;
    kept.is_optimized = other.is_optimized;
    kept.outline = std::move(other.outline);
  }
}

}  // namespace profpipe::match
