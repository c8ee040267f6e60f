// Reads a unified diff, as `git diff` and `diff -ru` write it.
//
// A diff shows only the lines near a change. It still gives every other line its new number, which
// is all that is needed to move a count from a line that did not change.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"

namespace profpipe::source {

/// A line of one version of a file. Lines are numbered from 1.
struct SourceLine {
  uint32_t number = 0;
  /// The same line in the other version. For a changed line, this is where its run of changes
  /// starts in the other version.
  uint32_t other = 0;
  bool is_changed = false;                    // It was removed or added.
  std::optional<std::string_view> text = {};  // Known only within a hunk.
};

/// What a diff tells about the old or the new version of one file.
class FileVersion {
 public:
  /// Relative to the root of the diff. It is empty if the file does not exist in this version.
  std::string path;

  /// The text of the result lasts until the next line is added.
  SourceLine operator[](uint32_t number) const;

  /// The numbers of the changed lines, in ascending order.
  std::vector<uint32_t> changed_lines() const;

  /// Lines and the ends of hunks must be added in ascending order.
  void add_line(uint32_t number, uint32_t other, bool is_changed, std::string_view text);

  /// Notes that from line `next` on, lines correspond to those from `other_next` on.
  void end_hunk(uint32_t next, uint32_t other_next) { resumptions_.emplace_back(next, other_next); }

  /// The first line after the last hunk.
  uint32_t end() const { return resumptions_.empty() ? 1 : resumptions_.back().first; }

 private:
  struct ShownLine {
    uint32_t number;
    uint32_t other;
    bool is_changed;
    std::string text;
  };

  std::vector<ShownLine> shown_;
  std::vector<std::pair<uint32_t, uint32_t>> resumptions_;
};

struct FileDiff {
  std::string origin;  // "FILE:LINE", for messages.
  FileVersion before;
  FileVersion after;
};

struct Diff {
  std::vector<FileDiff> files;

  /// Whether it says "Only in", as `diff -ru` does in place of showing a new or deleted file.
  bool omits_files = false;

  /// Adds the files of one input. Text between files, such as a commit message, is skipped. Throws
  /// if a hunk is malformed, if a file occurs twice, or if there is text but no diff.
  void read(io::Input& input);
};

}  // namespace profpipe::source
