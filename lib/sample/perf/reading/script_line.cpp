#include "sample/perf/reading/script_line.h"

#include <algorithm>
#include <charconv>

#include "support/text.h"

namespace profpipe::sample::perf {
namespace {

constexpr size_t kNone = std::string_view::npos;

template <typename Number>
bool take_number(std::string_view& text, Number& value, int base = 10) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  text.remove_prefix(stop - text.data());
  return error == std::errc();
}

bool take_hex(std::string_view& text, uint64_t& value) {
  consume(text, "0x");
  return take_number(text, value, 16);
}

/// The kernel's pid is printed as -1.
bool take_pid(std::string_view& text, uint32_t& pid) {
  pid = kEveryProcess;
  return consume(text, "-1") || take_number(text, pid);
}

std::string_view take_word(std::string_view& text) {
  const size_t size = std::ranges::find_if(text, is_space) - text.begin();
  return std::exchange(text, trim_start(text.substr(size))).substr(0, size);
}

std::optional<uint64_t> as_address(std::string_view word) {
  uint64_t address = 0;
  return take_hex(word, address) && word.empty() ? std::optional(address) : std::nullopt;
}

/// Tells an address from a symbol such as "add" when either may follow a number. perf pads an
/// address to 16 columns. `word` must not be the first of its line.
bool is_address_after_number(std::string_view word) {
  constexpr size_t kLongWord = 6;
  return as_address(word) && (word.size() >= kLongWord || is_space(*(word.data() - 2)));
}

/// Parses "PID" or "PID/TID".
std::optional<uint32_t> as_task(std::string_view word) {
  uint32_t pid = 0;
  uint32_t tid = 0;
  const bool is_task = take_pid(word, pid) && (!consume(word, "/") || take_pid(word, tid));
  return is_task && word.empty() ? std::optional(pid) : std::nullopt;
}

bool is_time(std::string_view word) {
  return word.ends_with(':') && word.find_first_not_of("0123456789.") == word.size() - 1;
}

/// Parses "0xFROM/0xTO/FLAGS". With -F dso, the file follows each address in parentheses.
bool take_branch(std::string_view& text, Branch& branch) {
  if (!take_hex(text, branch.from)) return false;
  if (text.starts_with('(')) text.remove_prefix(std::min(text.find(")/0x"), text.size() - 1) + 1);
  if (!consume(text, "/") || !take_hex(text, branch.to)) return false;
  if (text.starts_with('(')) text.remove_prefix(std::min(text.find(")/"), text.size()));
  take_word(text);
  return true;
}

/// Moves the branches from the end of `line` into `branches`.
bool take_branches(std::string_view& line, std::vector<Branch>& branches) {
  size_t start = line.starts_with("0x") ? 0 : line.find(" 0x");
  if (start == kNone || line.find("/0x", start) == kNone) return true;
  std::string_view rest = trim_start(line.substr(start));
  line = trim_end(line.substr(0, start));
  while (rest.starts_with("0x")) {
    if (!take_branch(rest, branches.emplace_back())) return false;
  }
  return true;
}

/// Parses "IP SYMBOL (FILE)", of which only the first is needed.
bool parse_location(std::string_view text, ScriptSample& sample) {
  sample.ip = as_address(take_word(text));
  const size_t open = std::min(text.rfind("(/"), text.rfind("(["));
  if (open != kNone && text.ends_with(')'))
    sample.path = text.substr(open + 1, text.size() - open - 2);
  return sample.ip.has_value();
}

/// Takes the fields up to the time and the event, each of which ends with a colon. Returns false
/// if there is neither.
bool take_heading(std::string_view& line, ScriptSample& sample) {
  std::string_view rest = line;
  std::string_view word;
  std::optional<uint32_t> task;
  std::optional<uint32_t> task_before;
  std::optional<uint64_t> number;
  while (!rest.empty() && !(word = take_word(rest)).ends_with(':')) {
    if (word.starts_with('[')) continue;  // The CPU.
    task_before = std::exchange(task, as_task(word));
    number = parse_number(word);
  }
  if (!word.ends_with(':')) return false;
  line = rest;
  if (!is_time(word)) {
    // Of two numbers, the second is the period. One alone could be either, and is taken for a task.
    sample.task = task_before ? task_before : task;
    if (task_before) sample.period = number.value_or(1);
    sample.event = word.substr(0, word.size() - 1);
    return true;
  }

  sample.task = task;
  word = take_word(rest);
  number = parse_number(word);
  if (number) word = take_word(rest);
  if (word.ends_with(':')) {
    sample.event = word.substr(0, word.size() - 1);
    line = rest;
  } else if (number && is_address_after_number(word)) {
    take_word(line);
  } else {
    return true;
  }
  sample.period = number.value_or(1);
  return true;
}

void reset(ScriptSample& sample) {
  std::vector<Branch> branches = std::move(sample.branches);
  branches.clear();
  sample = {};
  sample.branches = std::move(branches);
}

}  // namespace

bool parse_sample(std::string_view line, ScriptSample& sample) {
  reset(sample);
  if (!take_branches(line, sample.branches)) return false;
  if (take_heading(line, sample)) {
    // A tracepoint has a text of its own in place of the address.
    return line.empty() || parse_location(line, sample) || !sample.event.empty();
  }
  if (line.empty()) return true;

  // What is left is "[COMMAND] [TASK] IP ...". A task is told from an address by what follows it.
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view here = rest;
    const std::string_view word = take_word(rest);
    std::string_view after = rest;
    if (as_task(word) && is_address_after_number(take_word(after))) {
      sample.task = as_task(word);
      return parse_location(rest, sample);
    }
    if (as_address(word)) return parse_location(here, sample);
    if (here.size() < line.size()) break;
  }
  return false;
}

bool parse_frame(std::string_view line, ScriptSample& frame) {
  reset(frame);
  return take_branches(line, frame.branches) && (line.empty() || parse_location(line, frame));
}

// The text reads " PID/TID: [START(SIZE) @ OFFSET INODE]: PROTECTION PATH", where a build id in
// angle brackets may replace the inode.
std::optional<Mmap> parse_mmap(std::string_view text) {
  Mmap mmap;
  uint32_t tid = 0;
  text = trim_start(text);
  if (!take_pid(text, mmap.pid) || !consume(text, "/") || !take_pid(text, tid) ||
      !consume(text, ": [") || !take_hex(text, mmap.start) || !consume(text, "(") ||
      !take_hex(text, mmap.size) || !consume(text, ") @ ") || !take_hex(text, mmap.offset)) {
    return std::nullopt;
  }
  if (consume(text, " <")) {
    const std::string_view id = text.substr(0, text.find_first_not_of("0123456789abcdef"));
    mmap.file.build_id = id;
  }
  const size_t end = text.find("]: ");
  if (end == kNone) return std::nullopt;
  text.remove_prefix(end + 3);
  if (take_word(text).find('x') == kNone) mmap.size = 0;
  mmap.file.path = text;
  return mmap;
}

std::optional<Fork> parse_task(std::string_view text) {
  Fork fork;
  const bool is_valid = consume(text, "(") && take_pid(text, fork.pid) && consume(text, ":") &&
                        take_pid(text, fork.tid) && consume(text, "):(") &&
                        take_pid(text, fork.parent);
  return is_valid ? std::optional(fork) : std::nullopt;
}

std::optional<Exec> parse_exec(std::string_view text) {
  const std::optional<uint32_t> pid = as_task(text.substr(text.rfind(':') + 1));
  return pid ? std::optional(Exec{*pid}) : std::nullopt;
}

}  // namespace profpipe::sample::perf
