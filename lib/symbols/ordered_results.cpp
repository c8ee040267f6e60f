#include "symbols/ordered_results.h"

#include <utility>

namespace profpipe::symbols {

void OrderedResults::run(size_t index, const std::function<void()>& job) {
  try {
    job();
  } catch (...) {
    jobs_[index].failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  jobs_[index].is_done = true;
  if (has_failed_) return;
  has_failed_ = true;  // It stays set if anything below throws.
  for (; turn_ < jobs_.size() && jobs_[turn_].is_done; ++turn_) pass_on(jobs_[turn_]);
  has_failed_ = false;
}

void OrderedResults::write(size_t index, const std::function<void(stream::Writer&)>& produce) {
  std::string& held = jobs_[index].records;
  // The turn cannot pass a running job, so the job whose turn it is has the writer to itself.
  if (turn_ == index) {
    writer_.verbatim(std::exchange(held, {}));
    produce(writer_);
    return;
  }
  io::StringOutput output;
  stream::Writer writer(output);
  produce(writer);
  writer.finish();
  held += output.text();
}

void OrderedResults::defer(size_t index, std::function<void()> action) {
  jobs_[index].actions.push_back(std::move(action));
}

void OrderedResults::pass_on(Job& job) {
  for (const std::function<void()>& action : std::exchange(job.actions, {})) action();
  writer_.verbatim(std::exchange(job.records, {}));
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace profpipe::symbols
