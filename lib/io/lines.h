#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.h"
#include "support/error.h"

namespace profpipe::io {

constexpr size_t kMaxLineLength = size_t{256} << 20;

/// Splits an input into lines, and knows where it is.
class LineReader {
 public:
  explicit LineReader(Input& input) : input_(input) {}

  /// Gives the next line as it stands, with its line break if it has one.
  bool next(std::string_view& line) {
    const std::string_view bytes = input_.buffered();
    const size_t end = bytes.find('\n');
    line = end != std::string_view::npos ? bytes.substr(0, end + 1) : read_more();
    if (line.empty()) return false;
    input_.consume(line.size());
    ++number_;
    return true;
  }

  /// Gives at least one line, and as many more as have been read already. They are adjacent in
  /// memory, and last until more is read.
  bool next(std::vector<std::string_view>& lines);

  /// Reads what the input has at once, and returns whether next() would then not have to wait.
  bool is_ready();

  const std::string& name() const { return input_.name(); }

  /// The number of the last line given, from 1.
  uint64_t number() const { return number_; }

  /// Returns "FILE:LINE".
  std::string location() const { return concat(input_.name(), ":", number_); }

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(location(), ": ", parts...);
  }

 private:
  std::string_view read_more();

  Input& input_;
  uint64_t number_ = 0;
};

using EntryVisitor = std::function<void(std::string_view, const LineReader&)>;

/// Visits the entries of a list: its lines, trimmed, less the blank ones. A line may end in LF,
/// CRLF or CR, and a no-break space counts as a space.
void for_each_entry(Input& input, const EntryVisitor& visit);

/// The same for a list of paths, within which a no-break space is kept.
void for_each_path(Input& input, const EntryVisitor& visit);

}  // namespace profpipe::io
