#include "io/files.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

#include "io/atomic/temporary.h"
#include "io/input.h"
#include "io/reservation.h"

namespace profpipe::io {
namespace {

namespace fs = std::filesystem;

/// Hadoop, and so Spark, writes the checksum of NAME to .NAME.crc.
bool is_hadoop_checksum(const fs::path& path) {
  const std::string name = path.stem();
  return path.extension() == ".crc" && name.starts_with('.') &&
         file_id((path.parent_path() / name.substr(1)).c_str());
}

/// Whether `directory` is `path` or lies above it. Both are canonical.
bool contains(const fs::path& directory, const fs::path& path) {
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

class Walker {
 public:
  Listing walk(const fs::path& root) {
    root_ = fs::canonical(root);
    visit(root);
    // Links wait until all else is seen, so that a file is listed under its own name.
    for (; !links_.empty(); links_.pop_front()) follow(links_.front());
    std::ranges::sort(listing_.files);
    return std::move(listing_);
  }

 private:
  template <typename... Parts>
  void note(const fs::path& path, const Parts&... parts) {
    listing_.notes.push_back(concat(input_name(path), ": ", parts...));
  }

  void follow(const fs::path& link) {
    std::error_code is_broken;
    const fs::path target = fs::canonical(link, is_broken);
    if (!is_broken &&
        (contains(target, root_) || contains(target, fs::canonical(link.parent_path()))))
      return note(link, "not followed, since it links to a directory above it");
    visit(link);
  }

  void visit(const fs::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return listing_.files.push_back(path);
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
      return note(path, "passed over, since it is not a regular file");

    const FileId file(status);
    if (const auto [first, is_new] = seen_.try_emplace(file, path); !is_new)
      return note(path, "passed over, since it is the same as ", input_name(first->second));
    if (S_ISDIR(status.st_mode)) return list(path);
    if (file == standard_output_ || file == standard_error_ || Reservation::is_being_written(file))
      return note(path, "passed over, since this command writes to it");
    if (Reservation::will_be_replaced(file))
      note(path, "it is the output, and what it holds now is read as an input");
    listing_.files.push_back(path);
  }

  void list(const fs::path& directory) {
    std::error_code error;
    std::vector<std::pair<std::string, bool>> entries;  // Each path, and whether it is a link.
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry);
         entry.increment(error)) {
      const fs::path& path = entry->path();
      if (!path.filename().native().starts_with(kTemporaryPrefix) && !is_hadoop_checksum(path))
        entries.emplace_back(path, entry->is_symlink());
    }
    if (error) throw Error(input_name(directory), ": cannot list: ", error.message());
    std::ranges::sort(entries);
    for (const auto& [path, is_link] : entries) is_link ? links_.push_back(path) : visit(path);
  }

  const std::optional<FileId> standard_output_ = regular_file_id(STDOUT_FILENO);
  const std::optional<FileId> standard_error_ = regular_file_id(STDERR_FILENO);
  fs::path root_;
  Listing listing_{.files = {}, .is_directory = true};
  std::map<FileId, std::string> seen_;
  std::deque<fs::path> links_;
};

}  // namespace

void Listing::report(const Warn& warn) const {
  FewWarnings few(warn);
  for (const std::string& note : notes) few(note);
  few.finish("paths were passed over");
}

Listing list_files(const std::string& path) {
  if (path == "-") return {{path}};
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw Error(input_name(path), ": cannot open: ", error.message());
  return fs::is_directory(status) ? Walker().walk(path) : Listing{{path}};
}

}  // namespace profpipe::io
