#include "remarks/annotator.h"

#include <filesystem>

namespace profpipe::remarks {
namespace {

namespace fs = std::filesystem;

/// A loop gets a reason for each instruction that is in the way. A few hundred say it all.
constexpr size_t kMostReasons = 256;

}  // namespace

Annotator::Annotator(std::string build_directory)
    : build_directory_(std::move(build_directory)), real_directory_(build_directory_) {
  if (build_directory_.empty()) return;
  std::error_code unreachable;
  const fs::path real = fs::canonical(build_directory_, unreachable);
  if (!unreachable && real / "" != (fs::absolute(build_directory_) / "").lexically_normal())
    real_directory_ = real;
}

void Annotator::anchor(std::optional<SourceLocation>& location) {
  if (!location || location->file.empty() || build_directory_.empty()) return;
  const fs::path directory = location->file.starts_with("../") ? real_directory_ : build_directory_;
  location->file = storage_.keep((directory / location->file).native());
}

void Annotator::annotate(Remark& remark) {
  if (!waiting_.empty() && remark.function != function_) waiting_.clear();
  if (waiting_.empty() && storage_.bytes() > 0) storage_.clear();
  anchor(remark.location);
  for (Argument& argument : remark.arguments) anchor(argument.location);

  // The reason why a loop with a pragma failed has no pass.
  const bool is_about_loop =
      remark.pass == "loop-vectorize" || remark.pass.empty() || remark.pass == "transform-warning";
  if (!is_about_loop) return;
  if (!remark.is_analysis()) {
    if (remark.is_missed()) remark.reasons = waiting_;
    waiting_.clear();
  } else if (waiting_.size() < kMostReasons) {
    function_ = remark.function;
    Reason reason{storage_.keep(remark.name), remark.location};
    if (reason.location) reason.location->file = storage_.keep(reason.location->file);
    if (waiting_.empty() || waiting_.back() != reason) waiting_.push_back(reason);
  }
}

}  // namespace profpipe::remarks
