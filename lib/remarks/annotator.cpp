#include "remarks/annotator.h"

#include <filesystem>

namespace profpipe::remarks {
namespace {

namespace fs = std::filesystem;

/// The vectorizer emits a reason for each instruction that blocks a loop. A few hundred are enough.
constexpr size_t kMaxReasons = 256;

}  // namespace

bool is_about_loop(const Remark& remark) {
  // When a loop with a pragma fails, the remark that gives the reason has an empty pass name.
  return remark.pass == "loop-vectorize" || remark.pass.empty() ||
         remark.pass == "transform-warning";
}

Annotator::Annotator(std::string build_directory)
    : build_directory_(std::move(build_directory)), real_directory_(build_directory_) {
  if (build_directory_.empty()) return;
  std::error_code error;
  const fs::path real = fs::canonical(build_directory_, error);
  if (!error && real / "" != (fs::absolute(build_directory_) / "").lexically_normal())
    real_directory_ = real;
}

void Annotator::resolve_path(std::optional<SourceLocation>& location) {
  if (!location || location->file.empty() || build_directory_.empty()) return;
  const fs::path directory = location->file.starts_with("../") ? real_directory_ : build_directory_;
  location->file = storage_.keep((directory / location->file).native());
}

void Annotator::annotate(Remark& remark) {
  if (!pending_reasons_.empty() && remark.function != function_) pending_reasons_.clear();
  if (pending_reasons_.empty() && storage_.bytes() > 0) storage_.clear();
  resolve_path(remark.location);
  for (Argument& argument : remark.arguments) resolve_path(argument.location);

  if (!is_about_loop(remark)) return;
  if (!remark.is_analysis()) {
    if (remark.is_missed()) remark.reasons = pending_reasons_;
    pending_reasons_.clear();
  } else if (pending_reasons_.size() < kMaxReasons) {
    function_ = remark.function;
    Reason reason{storage_.keep(remark.name), remark.location};
    if (reason.location) reason.location->file = storage_.keep(reason.location->file);
    if (pending_reasons_.empty() || pending_reasons_.back() != reason)
      pending_reasons_.push_back(reason);
  }
}

}  // namespace profpipe::remarks
