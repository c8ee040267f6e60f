#include "match/rename/layout_index.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kLayout = kRenameTuning.layout;

/// Whether a probe checksum describes enough edges to identify a function. Bits 32 to 47 hold the
/// size of the edge list, at four bytes for each edge.
bool is_distinctive(uint64_t checksum) {
  return (checksum >> 32 & 0xffff) >= 4 * kLayout.min_checksum_edges;
}

bool is_in_body(uint32_t offset) { return signed_offset(offset, false) > 0; }

}  // namespace

LayoutIndex::LayoutIndex(const MatchState& state) : state_(state) {
  for (const Build::Function& function : state.build.functions()) {
    const Name name = function.name;
    if (!state.has_unpaired_code(name)) continue;
    const symbols::LocationTable& locations = function.locations;
    if (state.has_probes) {
      if (is_distinctive(locations.checksum)) groups_[locations.checksum].push_back(name);
      continue;
    }
    const auto backwards = llvm::reverse(locations.sites);
    const auto last = std::ranges::find_if(backwards, is_in_body, &symbols::Site::offset);
    if (last != backwards.end()) groups_[last->offset].push_back(name);
  }
}

llvm::ArrayRef<Name> LayoutIndex::group(uint64_t key) const {
  const auto found = groups_.find(key);
  if (found == groups_.end() || found->second.size() > kLayout.max_scanned) return {};
  return found->second;
}

std::vector<Name> LayoutIndex::find_by_lines(const ProfiledBody& body) const {
  std::vector<Location> locations;
  for (const Anchor& anchor : body.anchors) {
    if (is_in_body(anchor.location.offset)) locations.push_back(anchor.location);
  }
  if (locations.size() < kLayout.min_locations) return {};
  // The first may be the prologue on an opening brace, which has no location in IR.
  const auto required = llvm::reverse(llvm::drop_begin(locations));
  std::vector<Name> found;
  for (uint32_t more = 0; more <= kLayout.max_trailing_lines; ++more) {
    for (const Name name : group(locations.back().offset + more)) {
      const auto& sites = state_.build.locations(name)->sites;
      if (llvm::all_of(required, [&](Location location) {
            return std::ranges::binary_search(sites, location.key(), {}, &symbols::Site::key);
          }))
        found.push_back(name);
    }
  }
  return found;
}

std::vector<Name> LayoutIndex::find(Name from) const {
  const ProfiledBody* body = state_.old.body(from);
  if (body == nullptr) return {};
  std::vector<Name> found = state_.has_probes ? group(body->checksum).vec() : find_by_lines(*body);
  if (found.size() > kLayout.max_results) return {};
  return found;
}

}  // namespace profpipe::match
