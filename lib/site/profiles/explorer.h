// A profile as assets/explorer.js shows it, whatever its kind: a table of functions, the calls and
// inlinings between them, and the boxes of a flame graph.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "site/section.h"

namespace profpipe::site {

struct Explorer {
  static constexpr uint32_t kNoParent = UINT32_MAX;

  struct Function {
    uint32_t name = 0;  // The index of the function in the catalog.
    Place definition = {};
    std::string note = {};  // What tells it from other functions of its name.

    /// One figure for each of the columns that the section's script names. The first is the total.
    std::vector<std::optional<Count>> figures = {};
  };

  struct Box {
    uint32_t parent = kNoParent;  // A parent comes before its children.
    uint32_t function = 0;
    Count total = {};
    Count self = {};
  };

  /// Counts by the indexes of the caller and the callee in `functions`.
  using Links = std::map<std::pair<uint32_t, uint32_t>, uint64_t>;

  std::string title;
  Count total;
  std::vector<Function> functions;
  Links calls;
  Links calls_from_inlinees;  // The same calls, by the out-of-line function that contains them.
  Links inlinings;
  std::vector<Box> boxes;

  /// Writes the profile as an object.
  void write(Page& page) const;
};

/// Adds the member `lines`, with the hottest lines and the hot files whose source is missing.
void write_hottest_lines(const Report& report, Unit unit, Page& page);

}  // namespace profpipe::site
