#include "match/instr/landmarks.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace profpipe::match {
namespace {

constexpr const auto& kCalibration = kInstrTuning.calibration;

/// Visits the function and the block of each call, whether or not it was inlined.
void for_each_callee(const Layout& layout, llvm::function_ref<void(Name, uint32_t)> visit) {
  for (uint32_t block = 0; block < layout.blocks.size(); ++block) {
    for (const PgoSymbol callee : layout.blocks[block].calls) visit(callee.symbol, block);
  }
  for (const Layout::Frame& frame : std::span(layout.frames).subspan(1))
    visit(frame.function, frame.block);
}

}  // namespace

std::vector<Landmark> find_landmarks(const LandmarkProblem& problem, const Origins& origins,
                                     const EntryModel& model) {
  llvm::MapVector<uint64_t, Landmark> callees;
  for_each_callee(problem.layout, [&](Name callee, uint32_t block) {
    const Name old_name = origins.old_name(callee);
    Landmark& landmark = callees[names::index(old_name)];
    landmark.blocks.push_back(block);
    if (const std::optional<double> runs = model.old_executions(old_name))
      landmark.most = kCalibration.max_of_old_executions * *runs / problem.entries;
  });

  llvm::MapVector<const OldSite*, Landmark> sites;
  if (const ProfiledFunction* old = problem.predecessor) {
    const double scale = kCalibration.min_of_old_count / static_cast<double>(old->entries());
    for_each_callee(*old->layout, [&](Name callee, uint32_t block) {
      if (auto* found = callees.find(names::index(callee)); found != callees.end())
        found->second.least += scale * static_cast<double>(old->flow.blocks[block]);
    });
    for (const auto& [site, carried] : llvm::zip(problem.layout.sites, problem.sites)) {
      if (carried.origin == nullptr || carried.origin->function != old) continue;
      Landmark& landmark = sites[carried.origin];
      landmark.blocks.push_back(site.block);
      landmark.least = scale * static_cast<double>(carried.origin->count());
    }
  }

  std::vector<Landmark> landmarks;
  for (auto& [callee, landmark] : callees) landmarks.push_back(std::move(landmark));
  for (auto& [site, landmark] : sites) landmarks.push_back(std::move(landmark));
  return landmarks;
}

}  // namespace profpipe::match
