#include "io/atomic/temporary.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>

#include "support/error.h"

namespace profpipe::io {

std::string temporary_name() {
  std::random_device random;
  return concat(kTemporaryPrefix, std::hex, random(), random());
}

TemporaryFile::TemporaryFile(std::filesystem::path target)
    : target_(std::move(target)),
      path_(target_.parent_path() / temporary_name()),
      removal_(path_.c_str()),
      file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (!file_) throw_system_error(printable(target_.native()), "create");
  struct stat old{};
  if (::stat(target_.c_str(), &old) == 0) ::fchmod(file_.get(), old.st_mode & 0777);
}

TemporaryFile::~TemporaryFile() { ::unlink(path_.c_str()); }

void TemporaryFile::replace_target() {
  if (!file_.close() || std::rename(path_.c_str(), target_.c_str()) != 0) {
    throw_system_error(printable(target_.native()), "write");
  }
}

}  // namespace profpipe::io
