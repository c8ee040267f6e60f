#include "names/name_list.h"

#include <algorithm>

#include "io/lines.h"
#include "support/text.h"

namespace profpipe::names {
namespace {

/// Removes an address or size and the spaces after it. llvm-nm gives dashes for bitcode.
bool take_address(std::string_view& line) {
  const size_t end = line.find_first_not_of("0123456789abcdef-");
  if (end == std::string_view::npos || end < 8 || line[end] != ' ') return false;
  line = trim_start(line.substr(end));
  return true;
}

}  // namespace

void read_name_list(io::Input& input,
                    const std::function<void(std::string_view name, char type)>& visit) {
  io::for_each_entry(input, [&](std::string_view line, const io::LineReader&) {
    std::string_view rest = line;
    // nm -A prints the file name first.
    const size_t label = line.substr(0, line.find(' ')).rfind(':');
    if (label != std::string_view::npos && line.find(' ') != std::string_view::npos)
      rest = trim_start(line.substr(label + 1));
    while (take_address(rest)) {
    }
    if (rest.size() > 2 && rest[1] == ' ') {
      const std::string_view name = rest.substr(2);
      // In an MSVC name, @ does not start a version.
      const bool has_version = !name.starts_with('?');
      visit(has_version ? name.substr(0, name.find('@', 1)) : name, rest[0]);
    } else if (const size_t end = rest.find(' ');
               end != std::string_view::npos &&
               rest.substr(end + 2, 1).find_first_not_of(' ') == std::string_view::npos) {
      visit(rest.substr(0, end), rest[end + 1]);  // nm -P prints the name before the type.
    } else if (!line.ends_with(':')) {            // Skip the heading that nm prints for each file.
      visit(line, 0);
    }
  });
}

}  // namespace profpipe::names
