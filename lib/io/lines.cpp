#include "io/lines.h"

#include "support/text.h"

namespace profpipe::io {

std::string_view LineReader::read_more() {
  for (;;) {
    const size_t searched = input_.buffered().size();
    if (searched > kMaxLineLength) {
      ++number_;
      fail("the line is longer than the limit of ", kMaxLineLength >> 20, " MiB");
    }
    if (!input_.fill()) return input_.buffered();
    const size_t end = input_.buffered().find('\n', searched);
    if (end != std::string_view::npos) return input_.buffered().substr(0, end + 1);
  }
}

void for_each_entry(Input& input,
                    const std::function<void(std::string_view, const LineReader&)>& visit) {
  LineReader lines(input);
  for (std::string_view line; lines.next(line);) {
    consume(line, kByteOrderMark);
    line = trim(line);
    if (line.find('\0') != std::string_view::npos) lines.fail("expected text, found a NUL byte");
    if (!line.empty()) visit(line, lines);
  }
}

}  // namespace profpipe::io
