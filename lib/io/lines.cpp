#include "io/lines.h"

#include <llvm/ADT/StringExtras.h>

#include "support/text.h"

namespace profpipe::io {
namespace {

/// Text that is pasted from a web page or a document has these in place of spaces.
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::string_view trim_blanks(std::string_view text) {
  for (;;) {
    text = trim(text);
    if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else if (!consume(text, kNoBreakSpace)) {
      return text;
    }
  }
}

}  // namespace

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

bool LineReader::next(std::vector<std::string_view>& lines) {
  lines.resize(1);
  if (!next(lines.front())) return false;
  for (size_t end = 0; (end = input_.buffered().find('\n')) != std::string_view::npos; ++number_) {
    lines.push_back(input_.buffered().substr(0, end + 1));
    input_.consume(end + 1);
  }
  return true;
}

bool LineReader::is_ready() {
  for (size_t searched = 0; input_.buffered().find('\n', searched) == std::string_view::npos;) {
    searched = input_.buffered().size();
    if (!input_.is_ready()) return false;
    if (searched > kMaxLineLength || !input_.fill()) break;
  }
  return true;
}

void for_each_path(Input& input, const EntryVisitor& visit) {
  LineReader lines(input);
  for (std::string_view line; lines.next(line);) {
    if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))
      lines.fail("expected UTF-8 text, found UTF-16; convert it with iconv");
    consume(line, kByteOrderMark);
    if (line.find('\0') != std::string_view::npos) lines.fail("expected text, found a NUL byte");
    for (const llvm::StringRef part : llvm::split(line, '\r')) {
      if (const std::string_view entry = trim_blanks(part); !entry.empty()) visit(entry, lines);
    }
  }
}

void for_each_entry(Input& input, const EntryVisitor& visit) {
  for_each_path(input, [&](std::string_view entry, const LineReader& lines) {
    if (entry.find(kNoBreakSpace) == std::string_view::npos) return visit(entry, lines);
    llvm::SmallVector<llvm::StringRef> words;
    llvm::StringRef(entry).split(words, kNoBreakSpace);
    visit(llvm::join(words, " "), lines);
  });
}

}  // namespace profpipe::io
