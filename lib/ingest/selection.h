// Which of the files below a directory ingest reads.
#pragma once

#include <string>
#include <vector>

#include "io/format.h"
#include "support/error.h"

namespace profpipe::ingest {

/// A directory with remark files is a build directory, of which only the remarks are read. In any
/// other directory every file is read, since to pass one over could lose a host's profile.
std::vector<std::string> select_files(const std::vector<std::string>& paths, const Warn& warn);

/// The format of a file. One that is named as compilers name remarks, but is cut within its first
/// bytes, counts as remarks, so that --keep-going applies to it.
io::Format format_of(io::Input& input, const std::string& path);

/// Returns a line "recording PATH" for each perf recording among the files that `paths` stand for,
/// and a line "part PATH" for each further file of one. A file that cannot be read is neither.
std::string list_recordings(const std::vector<std::string>& paths);

}  // namespace profpipe::ingest
