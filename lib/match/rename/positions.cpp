#include "match/rename/positions.h"

#include <algorithm>
#include <cmath>

#include "match/rename/tuning.h"

namespace profpipe::match {

Positions::Positions(const MatchState& state)
    : state_(state), landmarks_(state.build.files().size()) {
  for (const OldProgram::Function& function : state.old.functions()) {
    const Build::Function* to = state.build.find(state.pairs.target(function.name));
    if (to == nullptr || to->file == Build::kNoFile || to->has_name_collision) continue;
    if (const std::optional<uint32_t> line = old_line(function.name))
      landmarks_[to->file].push_back({*line, to->line});
  }
  for (std::vector<Landmark>& landmarks : landmarks_) std::ranges::sort(landmarks);
}

std::optional<uint32_t> Positions::old_line(Name from) const {
  if (const Build::Function* old = state_.old_build.find(from);
      old != nullptr && old->line != 0 && !old->has_name_collision)
    return old->line;
  const ProfiledBody* body = state_.old.body(from);
  return body == nullptr || state_.has_probes ? std::nullopt : first_line_implied(body->anchors);
}

float Positions::compare(Name from, const Build::Function& to) const {
  const std::optional<uint32_t> line = old_line(from);
  if (!line || to.file == Build::kNoFile || landmarks_[to.file].empty()) return -1;
  const std::vector<Landmark>& landmarks = landmarks_[to.file];
  auto nearest = std::ranges::lower_bound(landmarks, *line, {}, &Landmark::old_line);
  if (nearest == landmarks.end() ||
      (nearest != landmarks.begin() && *line - nearest[-1].old_line < nearest->old_line - *line))
    --nearest;
  const float before = static_cast<float>(*line) - static_cast<float>(nearest->old_line);
  const float after = static_cast<float>(to.line) - static_cast<float>(nearest->new_line);
  if (before * after < 0) return 0;
  constexpr const auto& kStructure = kRenameTuning.structure;
  const float drift = kStructure.drift_lines + kStructure.drift_per_line * std::abs(before);
  return drift / (drift + std::abs(after - before));
}

}  // namespace profpipe::match
