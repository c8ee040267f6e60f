// Ties the files of a diff to the source files of a build, whose paths have other roots.
#pragma once

#include <vector>

#include "match/program/build.h"
#include "match/rename/tokenizer.h"
#include "source/diff.h"
#include "support/error.h"

namespace profpipe::match {

class ChangedFiles {
 public:
  /// `version` selects the side of the diff that `build` was made from.
  ///
  /// A source file is the file of the diff with which its path shares the most trailing components.
  /// That is checked against the text, in which the first lines of its functions should have their
  /// names. If they mostly do not, the diff is of other versions, and the file gets a warning.
  ChangedFiles(const source::Diff& diff, source::FileVersion source::FileDiff::* version,
               const Build& build, const NameTokenizer& tokenizer, const Warn& warn);

  /// The diff of the file that defines a function, or null.
  const source::FileDiff* find(const Build::Function& function) const {
    return function.file == Build::kNoFile || function.line == 0 ? nullptr : diffs_[function.file];
  }

  /// Whether the diff was rejected for the file that defines a function.
  bool is_rejected(const Build::Function& function) const {
    return function.file != Build::kNoFile && is_rejected_[function.file];
  }

  /// Whether no file of the diff is one of the build.
  bool empty() const;

 private:
  std::vector<const source::FileDiff*> diffs_;  // Both are indexed by Build::Function::file.
  std::vector<bool> is_rejected_;
};

}  // namespace profpipe::match
