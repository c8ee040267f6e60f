#include "source/diff.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

#include "io/lines.h"
#include "support/text.h"

namespace profpipe::source {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
constexpr uint32_t kMaxLine = 1U << 30;

/// Undoes the C escapes of a path that is in double quotes. `text` starts after the first quote.
std::string unquoted(std::string_view text) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  std::string path;
  for (size_t i = 0; i < text.size() && text[i] != '"'; ++i) {
    unsigned byte = 0;
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    if (is_escape) ++i;
    if (!is_escape) {
      path += text[i];
    } else if (!llvm::StringRef(text.substr(i, 3)).getAsInteger(8, byte)) {
      path += static_cast<char>(byte);
      i += 2;
    } else {
      const size_t letter = kLetters.find(text[i]);
      path += letter == kNotFound ? text[i] : kControls[letter];
    }
  }
  return path;
}

/// The path in a header line, without the time that may follow it. It is empty for /dev/null.
std::string path_in(std::string_view text) {
  std::string path =
      consume(text, "\"") ? unquoted(text) : std::string(trim_end(text.substr(0, text.find('\t'))));
  return path == "/dev/null" ? "" : path;
}

/// Removes the directories in which two paths of one file differ, such as "a/" and "b/".
void remove_roots(std::string& before, std::string& after) {
  const size_t common =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin();
  const auto starts_component = [&](const std::string& path) {
    return common == path.size() || path[path.size() - common - 1] == '/';
  };
  const std::string shared = before.substr(before.size() - common);
  if (common > 0 && starts_component(before) && starts_component(after)) {
    before = after = shared;
  } else if (const size_t slash = shared.find('/'); slash != kNotFound) {
    before = after = shared.substr(slash + 1);
  } else {
    for (std::string* path : {&before, &after}) path->erase(0, path->find('/') + 1);
  }
}

/// The lines of one version that a hunk has yet to show.
struct Range {
  uint32_t next = 0;
  uint32_t left = 0;
};

/// Parses "12,3 " or "12 " at the start of `text`.
std::optional<Range> take_range(std::string_view& text) {
  const auto [word, rest] = llvm::StringRef(text).split(' ');
  const auto [first, second] = word.split(',');
  const auto start = parse_number<uint32_t>(first);
  const auto count = word.contains(',') ? parse_number<uint32_t>(second) : 1;
  if (!start || !count || *start > kMaxLine || *count > kMaxLine) return std::nullopt;
  text = rest;
  // An empty range is given by the line before it.
  return Range{*start + (*count == 0 ? 1 : 0), *count};
}

class DiffReader {
 public:
  DiffReader(io::Input& input, Diff& into) : lines_(input), into_(into) {}

  /// Returns whether the input is empty or has any line of a diff.
  bool read() {
    bool has_text = false;
    bool is_diff = false;
    for (std::string_view line; next(line);) {
      has_text |= !trim(line).empty();
      is_diff |= read_outside_hunk(line);
    }
    return is_diff || !has_text;
  }

 private:
  bool next(std::string_view& line) {
    if (!lines_.next(line)) return false;
    if (lines_.number() == 1) consume(line, kByteOrderMark);
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    return true;
  }

  void start_file(std::string before, std::string after) {
    FileDiff& file = into_.files.emplace_back();
    file.origin = lines_.location();
    file.before.path = std::move(before);
    file.after.path = std::move(after);
    is_in_file_ = true;
  }

  /// Returns whether the line belongs to a diff.
  bool read_outside_hunk(std::string_view line) {
    const std::optional<std::string> old_path = std::exchange(old_path_, std::nullopt);
    if (consume(line, "--- ") || consume(line, "rename from ") || consume(line, "copy from ")) {
      old_path_ = path_in(line);
      return false;
    }
    if (old_path && (consume(line, "rename to ") || consume(line, "copy to "))) {
      start_file(*old_path, path_in(line));
      has_paths_ = true;
    } else if (old_path && consume(line, "+++ ")) {
      if (!std::exchange(has_paths_, false)) {
        start_file(*old_path, path_in(line));
        remove_roots(into_.files.back().before.path, into_.files.back().after.path);
      }
      if (!next(line)) lines_.fail("expected a hunk, found the end of the input");
      read_hunk(line);
    } else if (line.starts_with("@@ -")) {
      read_hunk(line);
    } else if (line.starts_with("diff -")) {
      is_in_file_ = has_paths_ = false;
      return line.starts_with("diff --git ");
    } else if (line.starts_with("Only in ")) {
      into_.omits_files = true;
    } else {
      return line.starts_with("Binary files ");
    }
    return true;
  }

  void read_hunk(std::string_view header) {
    if (!is_in_file_) lines_.fail("expected '--- OLD' and '+++ NEW' before the first hunk");
    if (header.starts_with("@@@"))
      lines_.fail("expected a diff between two versions, found the combined diff of a merge");
    std::string_view rest = header;
    std::optional<Range> before = consume(rest, "@@ -") ? take_range(rest) : std::nullopt;
    std::optional<Range> after = consume(rest, "+") ? take_range(rest) : std::nullopt;
    if (!before || !after || !rest.starts_with("@@"))
      lines_.fail("expected '@@ -LINE,COUNT +LINE,COUNT @@', found ", excerpt(header));
    FileDiff& file = into_.files.back();
    if (before->next < file.before.end() || after->next < file.after.end())
      lines_.fail("expected a hunk that starts after the previous one, found ", excerpt(header));
    read_lines(*before, *after, file);
  }

  void read_lines(Range before, Range after, FileDiff& file) {
    std::pair run(before.next, after.next);  // Where the current run of changes starts.
    for (std::string_view line; before.left + after.left > 0;) {
      if (!next(line)) lines_.fail("expected the rest of the hunk, found the end of the input");
      if (line.starts_with('\\')) continue;  // "\ No newline at end of file"
      // Editors and mailers strip the space from an empty line of context.
      const bool is_context = line.empty() || line.starts_with(' ');
      const bool is_old = is_context || line.starts_with('-');
      const bool is_new = is_context || line.starts_with('+');
      if ((!is_old && !is_new) || (is_old && before.left == 0) || (is_new && after.left == 0)) {
        lines_.fail("expected ", counted(before.left, "more old line"), " and ",
                    counted(after.left, "more new line"), " in the hunk, found ", excerpt(line));
      }
      if (is_context) run = {before.next, after.next};
      const std::string_view text = trim(line.substr(line.empty() ? 0 : 1));
      if (is_old) file.before.add_line(before.next++, run.second, !is_context, text);
      if (is_new) file.after.add_line(after.next++, run.first, !is_context, text);
      before.left -= is_old ? 1 : 0;
      after.left -= is_new ? 1 : 0;
      if (is_context) run = {before.next, after.next};
    }
    file.before.end_hunk(before.next, after.next);
    file.after.end_hunk(after.next, before.next);
  }

  io::LineReader lines_;
  Diff& into_;
  std::optional<std::string> old_path_;  // Set if the previous line gave one.
  bool is_in_file_ = false;
  bool has_paths_ = false;  // Git's header of a renamed file has given the paths already.
};

}  // namespace

void FileVersion::add_line(uint32_t number, uint32_t other, bool is_changed,
                           std::string_view text) {
  shown_.push_back({number, other, is_changed, std::string(text)});
}

SourceLine FileVersion::operator[](uint32_t number) const {
  const auto shown = std::ranges::lower_bound(shown_, number, {}, &ShownLine::number);
  if (shown != shown_.end() && shown->number == number)
    return {number, shown->other, shown->is_changed, shown->text};
  const auto after =
      std::ranges::upper_bound(resumptions_, number, {}, &std::pair<uint32_t, uint32_t>::first);
  if (after == resumptions_.begin()) return {number, number};
  return {number, number - after[-1].first + after[-1].second};
}

std::vector<uint32_t> FileVersion::changed_lines() const {
  std::vector<uint32_t> numbers;
  for (const ShownLine& line : shown_) {
    if (line.is_changed) numbers.push_back(line.number);
  }
  return numbers;
}

void Diff::read(io::Input& input) {
  if (!DiffReader(input, *this).read())
    throw Error(input.name(),
                ": expected a unified diff, as from git diff or diff -ru, found none");
  llvm::StringMap<const FileDiff*> by_path;
  for (const FileDiff& file : files) {
    const auto [first, is_new] = by_path.try_emplace(file.after.path, &file);
    if (!is_new && !file.after.path.empty()) {
      throw Error(file.origin, ": expected one diff for each file, found ",
                  excerpt(file.after.path), " at ", first->second->origin, " too");
    }
  }
}

}  // namespace profpipe::source
