#include "remarks/annotator.h"

namespace profpipe::remarks {
namespace {

/// The vectorizer emits a reason for each instruction that blocks a loop. A few hundred are enough.
constexpr size_t kMaxReasons = 256;

}  // namespace

void Annotator::annotate(Remark& remark) {
  if (!pending_reasons_.empty() && remark.function != function_) pending_reasons_.clear();
  if (pending_reasons_.empty() && storage_.bytes() > 0) storage_.clear();
  if (!remark.is_about_loop()) return;
  if (!remark.is_analysis()) {
    if (remark.is_missed()) remark.reasons = pending_reasons_;
    pending_reasons_.clear();
  } else if (pending_reasons_.size() < kMaxReasons) {
    function_ = remark.function;
    Reason reason{storage_.keep(remark.name), remark.location};
    if (reason.location) {
      reason.location->file = storage_.keep(reason.location->file);
      reason.location->path = storage_.keep(reason.location->path);
    }
    if (pending_reasons_.empty() || pending_reasons_.back() != reason)
      pending_reasons_.push_back(reason);
  }
}

}  // namespace profpipe::remarks
