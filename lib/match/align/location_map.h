// The result of alignment in the form that a rewriter needs: a new location for each old one.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "match/source/line_map.h"
#include "match/state.h"

namespace profpipe::match {

/// Maps the locations of one old body to those of its new function.
class LocationMap {
 public:
  /// The identity, for a function whose new locations are unknown.
  LocationMap() = default;
  LocationMap(const MatchState& state, const ProfiledBody& body, const Build::Function& function);

  /// Returns nothing if the counts would land on unrelated code.
  std::optional<Location> operator()(Location from) const;

  /// Whether the code appears to be unchanged, apart from names and from lines without code.
  bool is_unchanged() const { return is_unchanged_; }

  /// Whether the diff shows that the old function had the same text as this line of the new one.
  bool has_old_text(uint32_t offset) const {
    return lines_ != nullptr && lines_->is_kept(static_cast<int32_t>(offset));
  }

  /// Whether that text also shows that the code is the same.
  bool has_old_code(uint32_t offset) const {
    return lines_ != nullptr && lines_->has_old_code(static_cast<int32_t>(offset));
  }

 private:
  using Move = std::pair<Location, std::optional<Location>>;

  std::vector<Move> moves_;  // Sorted by the old location; empty if none moved.
  const LineMap* lines_ = nullptr;
  bool is_unchanged_ = true;
};

/// The maps from each old body to each of its successors. The functions must have been paired.
class LocationMaps {
 public:
  explicit LocationMaps(const MatchState& state);

  /// `body` is an index into OldProgram::bodies(). Without `successor`, the first is meant.
  const LocationMap& find(uint32_t body, Name successor = Name::kNone) const;

 private:
  const MatchState& state_;
  std::vector<llvm::SmallVector<LocationMap, 1>> maps_;
};

}  // namespace profpipe::match
