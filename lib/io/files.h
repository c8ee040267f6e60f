// Which files a directory stands for. Every filter and script goes by this one rule:
//
// - A directory stands for the regular files below it, and links are followed.
// - A file or directory that is reached twice counts once, under a path without links if it has
// one.
// - A link to a directory that contains the link is a loop, and is not followed.
// - Special files are passed over, since to open a FIFO could block for ever. So are the files that
//   this process is writing, unfinished outputs of other filters, and Hadoop's checksum files.
#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace profpipe::io {

struct Listing {
  /// Sorted by path. A broken link is listed, so that reading it reports it.
  std::vector<std::string> files;

  /// If so, the user did not name the files, and they may be anything.
  bool is_directory = false;

  /// A sentence for each path that was passed over, or that is also the output.
  std::vector<std::string> notes = {};

  /// Passes on the notes. A caller for whom every file is an input must do so.
  void report(const Warn& warn) const;
};

/// The files below `path`, or `path` itself if it is no directory. Throws if `path` does not exist,
/// or if a directory cannot be listed.
Listing list_files(const std::string& path);

}  // namespace profpipe::io
