#include "io/atomic/staging.h"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>
#include <vector>

#include "io/atomic/cleanup.h"
#include "io/atomic/temporary.h"
#include "support/error.h"

namespace profpipe::io {

namespace fs = std::filesystem;

Staging::Staging(fs::path target) : target_(std::move(target)), stage_(target_ / temporary_name()) {
  std::error_code error;
  fs::create_directories(target_, error);
  if (error) throw Error(printable(target_.native()), ": cannot create: ", error.message());
  // On a file system without locks this fails, and the writers are then not kept apart.
  lock_ = Descriptor(::open(target_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  ::flock(lock_.get(), LOCK_EX);
  sigset_t ending;
  sigemptyset(&ending);
  for (const int signal : kEndingSignals) sigaddset(&ending, signal);
  pthread_sigmask(SIG_BLOCK, &ending, &old_mask_);
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(stage_, ignored);
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

void Staging::write(const fs::path& name, std::string_view bytes) const {
  std::error_code reported_by_the_write;
  fs::create_directories((stage_ / name).parent_path(), reported_by_the_write);
  std::ofstream file(stage_ / name, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw_system_error(printable((target_ / name).native()), "write");
}

void Staging::commit() const {
  const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(stage_), {});
  for (const fs::directory_entry& entry : entries) {
    const fs::path home = target_ / entry.path().lexically_relative(stage_);
    std::error_code error;
    if (entry.is_directory()) {
      fs::create_directory(home, error);
    } else {
      fs::rename(entry, home, error);
    }
    if (error) throw Error(printable(home.native()), ": cannot write: ", error.message());
  }
}

}  // namespace profpipe::io
