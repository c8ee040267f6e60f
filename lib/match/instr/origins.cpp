#include "match/instr/origins.h"

#include <algorithm>

#include "support/sort_unique.h"

namespace profpipe::match {
namespace {

int32_t offset_in(const Layout::Frame& frame, uint32_t line) {
  return signed_offset(symbols::offset_of(line, frame.line), false);
}

}  // namespace

Origins::Origins(const MatchState& state, const std::vector<ProfiledFunction>& old_functions,
                 const std::vector<const Layout*>& new_layouts)
    : state_(state) {
  std::unordered_map<Name, uint64_t> old_definitions;
  for (const ProfiledFunction& function : old_functions) {
    if (function.layout == nullptr) continue;
    for (const Layout::Frame& frame : function.layout->frames)
      old_definitions.try_emplace(frame.function, definition_of(frame));
  }
  const LocationMaps maps(state);
  for (const Layout* layout : new_layouts) {
    for (const Layout::Frame& frame : layout->frames) {
      const auto old = old_definitions.find(old_name(frame.function));
      if (old == old_definitions.end() || by_name_.contains(frame.function)) continue;
      Origin origin{old->first, old->second};
      align(origin, frame.function, maps);
      by_definition_.try_emplace(
          definition_of(frame), &by_name_.emplace(frame.function, std::move(origin)).first->second);
    }
  }
}

/// Finds the lines of the new function `to` that old ones were aligned with.
void Origins::align(Origin& origin, Name to, const LocationMaps& maps) const {
  const ProfiledBody* body = state_.old.body(origin.function);
  if (body == nullptr || state_.has_probes || state_.build.locations(to) == nullptr) return;
  const LocationMap& map = maps.find(state_.old[origin.function].bodies.front(), to);
  origin.is_unchanged = map.is_unchanged();
  for (const Anchor& anchor : body->anchors) {
    if (const std::optional<Location> moved = map(anchor.location)) {
      origin.offsets.emplace_back(signed_offset(moved->offset, false),
                                  signed_offset(anchor.location.offset, false));
    }
  }
  sort_unique(origin.offsets);
}

/// Modules spell the directory of one header in different ways, so only the file's name counts.
uint64_t Origins::definition_of(const Layout::Frame& frame) const {
  if (frame.file == Name::kNone || frame.line == 0) return state_.pool.guid(frame.function);
  const std::string_view path = state_.pool.text(frame.file);
  return mix(names::guid_of(path.substr(path.rfind('/') + 1)), frame.line);
}

SourceLine Origins::old_line(const Layout::Frame& frame, uint32_t line) const {
  return {frame.function, definition_of(frame), line == 0 ? 0 : offset_in(frame, line), line != 0};
}

SourceLine Origins::new_line(const Layout::Frame& frame, uint32_t line) const {
  const int32_t offset = line == 0 ? 0 : offset_in(frame, line);
  const auto own = by_name_.find(frame.function);
  const Origin* origin = own == by_name_.end() ? nullptr : &own->second;
  if (origin == nullptr) {
    const auto sibling = by_definition_.find(definition_of(frame));
    if (sibling == by_definition_.end())
      return {frame.function, state_.pool.guid(frame.function), offset};
    origin = sibling->second;
  }
  SourceLine result{own == by_name_.end() ? frame.function : origin->function, origin->definition,
                    offset};
  const auto after = std::ranges::lower_bound(origin->offsets, std::pair(offset, INT32_MIN));
  if (after != origin->offsets.end() && after->first == offset) {
    result.offset = after->second;
    result.is_exact = line != 0;
    result.is_unchanged = origin->is_unchanged;
  } else if (after != origin->offsets.begin()) {
    result.offset += after[-1].second - after[-1].first;
  }
  return result;
}

}  // namespace profpipe::match
