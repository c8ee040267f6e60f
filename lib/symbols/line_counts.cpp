#include "symbols/line_counts.h"

#include <algorithm>
#include <map>

namespace profpipe::symbols {

std::vector<LineCount> count_lines(const CounterLayout& layout, const Flow& flow) {
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> by_frame_and_line;
  const auto raise = [&](CounterLayout::Place place, uint32_t block) {
    uint64_t& count = by_frame_and_line[{place.frame, place.line}];
    count = std::max(count, flow.blocks[block]);
  };
  for (uint32_t block = 0; block < layout.blocks.size(); ++block) {
    for (const CounterLayout::Place place : layout.blocks[block].lines) raise(place, block);
  }
  for (const CounterLayout::Frame& frame : std::span(layout.frames).subspan(1))
    raise(frame.call, frame.block);

  std::vector<LineCount> lines;
  for (const auto& [place, count] : by_frame_and_line) {
    const Name file = layout.frames[place.first].file;
    if (file != Name::kNone && place.second != 0) lines.push_back({file, place.second, count});
  }
  return lines;
}

}  // namespace profpipe::symbols
