// What every reader of remarks does between its format and the stream.
#pragma once

#include "remarks/annotator.h"
#include "remarks/options.h"
#include "remarks/paths/build_trees.h"
#include "remarks/paths/resolver.h"
#include "remarks/records.h"

namespace profpipe::remarks {

/// The state of one run of ingest, which only one thread may use at a time.
class Import {
 public:
  Import(const Options& options, const Warn& warn) : options(options), trees_(warn) {}

  Base base_of(const io::Input& input) {
    return {options.build_directory, trees_.directory_of(input.name())};
  }

  const Options& options;

 private:
  BuildTrees trees_;
};

/// Makes remarks self-contained, and writes their records. Each thread needs its own.
class RecordMaker {
 public:
  /// Starts on a file, or on a part of one that no reason precedes.
  void start(Base base) {
    base_ = std::move(base);
    annotator_ = {};
  }

  void write(Remark& remark, stream::Writer& writer) {
    paths_.resolve(base_, remark);
    annotator_.annotate(remark);
    write_record(remark, writer);
  }

 private:
  Base base_;
  PathResolver paths_;
  Annotator annotator_;
};

}  // namespace profpipe::remarks
