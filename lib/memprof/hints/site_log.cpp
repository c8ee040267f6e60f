#include "memprof/hints/site_log.h"

#include "io/format.h"
#include "io/lines.h"
#include "memprof/context.h"
#include "support/text.h"

namespace profpipe::memprof {
namespace {

constexpr std::string_view kMark = " context with id ";

/// Consumes a number followed by `words` from the start of `text`, and returns the number.
uint64_t take(std::string_view& text, std::string_view words, const io::LineReader& lines) {
  std::string_view rest = text.substr(std::min(text.find(' '), text.size()));
  const std::optional<uint64_t> number = parse_number(text.substr(0, text.size() - rest.size()));
  if (!number || !consume(rest, words))
    lines.fail("expected a number and then ", excerpt(trim(words)), ", found ", excerpt(text));
  text = rest;
  return *number;
}

}  // namespace

SiteLog read_site_log(io::Input& input) {
  const io::Format format = io::detect_format(input);
  if (!io::is_text(format)) io::refuse_format(input, format, "the log of a compile");
  SiteLog log{input.name(), {}};
  io::for_each_entry(input, [&](std::string_view line, const io::LineReader& lines) {
    // Parallel compilers and progress output can put several messages on one line.
    for (size_t mark = 0;
         (mark = line.find(kMark, line.find("MemProf "))) != std::string_view::npos;) {
      line.remove_prefix(mark + kMark.size());
      const uint64_t hash = take(line, " has total profiled size ", lines);
      take(line, " is matched with ", lines);
      const uint64_t depth = take(line, " frames", lines);
      if (depth == 0 || depth > kMaxFrames)
        lines.fail("expected 1 to ", kMaxFrames, " frames, found ", depth);
      log.depths[hash].insert(static_cast<uint32_t>(depth));
    }
  });
  return log;
}

}  // namespace profpipe::memprof
