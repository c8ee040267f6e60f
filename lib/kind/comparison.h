// The interface through which the compare filter compares one kind in two streams.
#pragma once

#include <array>
#include <string>

#include "source/diff.h"
#include "source/path.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::kind {

/// The index of a stream in an array of both.
enum Side : uint8_t { kOld, kNew };

struct CompareSettings {
  std::array<std::string, 2> inputs;  // Their names for messages, by Side.
  size_t top = 0;                     // How many gains and losses to show.
  Warn warn;

  // What is known about how the sources differ.
  source::PrefixMap prefix_map = {};
  source::Diff diff = {};

  bool includes_bookkeeping = false;  // In text and in the count of regressions.
};

class Comparison {
 public:
  virtual ~Comparison() = default;

  /// Returns false if the record is of another kind.
  virtual bool read(Side side, const stream::Record& record) = 0;

  /// Compares the two sides. Returns false if neither has a record of this kind.
  virtual bool finish() = 0;

  virtual void write_records(stream::Writer& writer) const = 0;

  /// The same result for a person.
  virtual std::string format() const = 0;

  /// How many differences make --fail-on-regression fail.
  virtual size_t regressions() const { return 0; }
};

}  // namespace profpipe::kind
