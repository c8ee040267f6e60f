#include "io/reservation.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "support/error.h"

namespace profpipe::io {
namespace {

std::mutex mutex;
std::vector<const Reservation*> reservations;

}  // namespace

Reservation::Reservation(const std::string& path, int descriptor)
    : path_(path), file_(regular_file_id(descriptor)) {
  reserve();
}

Reservation::Reservation(const std::string& path, const std::filesystem::path& target)
    : path_(path), file_(file_id(target.c_str())) {
  std::error_code reported_on_creation;
  target_ = weakly_canonical(absolute(target, reported_on_creation), reported_on_creation);
  reserve();
}

void Reservation::reserve() {
  const std::scoped_lock lock(mutex);
  for (const Reservation* other : reservations) {
    if (path_ == "-" && other->path_ == "-") continue;
    if ((file_ && file_ == other->file_) || (!target_.empty() && target_ == other->target_))
      throw UsageError(printable(path_ == "-" ? other->path_ : path_),
                       ": two outputs would go to this one file");
  }
  reservations.push_back(this);
}

Reservation::~Reservation() {
  const std::scoped_lock lock(mutex);
  std::erase(reservations, this);
}

bool Reservation::is_being_written(FileId file) {
  const std::scoped_lock lock(mutex);
  return std::ranges::any_of(reservations, [&](const Reservation* output) {
    return output->file_ == file && output->target_.empty();
  });
}

bool Reservation::will_be_replaced(FileId file) {
  const std::scoped_lock lock(mutex);
  return std::ranges::any_of(reservations, [&](const Reservation* output) {
    return output->file_ == file && !output->target_.empty();
  });
}

}  // namespace profpipe::io
