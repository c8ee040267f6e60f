// The interface through which a kind gives its tables to the summary filter.
#pragma once

#include <string_view>
#include <vector>

#include "kind/tables.h"
#include "stream/reader.h"

namespace profpipe::kind {

/// The tables of a summary. They are printed in the order of these three lists, and within each
/// list in the order of the table of kinds.
struct Summary {
  std::vector<Table> leading;
  std::vector<Table> tables;
  std::vector<Table> trailing;
};

class Summarizer {
 public:
  virtual ~Summarizer() = default;

  /// Is shown every record, and passes over those of other kinds.
  virtual void read(const stream::Record& record) = 0;

  virtual void finish(Summary& summary, const Warn& warn) = 0;
};

/// A table that needs only the fields of single records, and so no summarizer.
struct FieldTally {
  std::string_view of;           // What is counted, such as "bytes allocated".
  std::string_view by;           // The field whose values are the rows.
  std::string_view weight = {};  // The field that is added up. Without one, records are counted.
};

}  // namespace profpipe::kind
