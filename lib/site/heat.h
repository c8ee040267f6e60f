// The counts that colour source lines and that rank the remarks without hotness.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>

#include "names/string_table.h"
#include "site/catalog.h"
#include "site/count.h"
#include "stream/writer.h"

namespace profpipe::site {

/// What a profile counts. Counts of different units are never added.
enum class Unit : uint8_t { kSamples, kExecutions };
constexpr std::array<std::string_view, 2> kUnitNames = {"samples", "executions"};

/// The count of one source line within one function.
struct LineHeat {
  std::string_view function;  // The function whose code has the line, after any inlining.
  std::string_view file;
  uint32_t line = 0;
  Count count;
};

class Heat {
 public:
  using Lines = std::map<Place, Count>;

  explicit Heat(Catalog& catalog) : catalog_(catalog) {}

  /// Every kind of profile gives its heat through this function, in an order that does not depend
  /// on that of the records. Counts of the same function and line are summed. Returns false, and
  /// keeps nothing, if the count is 0 or the file or the line is unknown.
  bool add(Unit unit, const LineHeat& heat);

  /// The unit that the source pages and the remarks use, which is the first that has any counts.
  Unit shown_unit() const {
    return lines(Unit::kSamples).empty() ? Unit::kExecutions : Unit::kSamples;
  }

  /// The count of each line, summed over all functions.
  const Lines& lines(Unit unit) const { return layer(unit).lines; }

  /// The count of a line within one function, in the shown unit, or null if it has none.
  const Count* find(std::string_view function, Place place) const;

  /// Writes a line-heat record for each function and line.
  void write_records(stream::Writer& writer) const;

 private:
  struct Layer {
    Lines lines;
    llvm::DenseMap<std::tuple<int32_t, uint32_t, uint32_t>, Count> by_file_line_and_function;
  };

  const Layer& layer(Unit unit) const { return layers_[static_cast<size_t>(unit)]; }

  Catalog& catalog_;
  names::StringTable functions_;
  std::array<Layer, kUnitNames.size()> layers_;
};

}  // namespace profpipe::site
