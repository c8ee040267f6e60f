#include "sample/text/reader.h"

#include <llvm/Support/Endian.h>

#include <algorithm>
#include <bit>

#include "io/lines.h"
#include "sample/text/flag_inference.h"
#include "sample/text/names.h"
#include "support/text.h"

namespace profpipe::sample {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Consumes the number at the start of `text`. Returns false if there is none or it exceeds 64
/// bits.
inline bool take_number(std::string_view& text, uint64_t& value) {
  size_t length = 0;
  value = 0;
  for (; length < text.size() && is_digit(text[length]); ++length) {
    value = value * 10 + static_cast<unsigned>(text[length] - '0');
  }
  if (length == 0 || (length > 19 && !parse_number(text.substr(0, length)))) return false;
  text.remove_prefix(length);
  return true;
}

inline bool take_location(std::string_view& text, Location& location, uint32_t max_offset) {
  uint64_t offset = 0;
  uint64_t discriminator = 0;
  if (!take_number(text, offset) || (consume(text, ".") && !take_number(text, discriminator))) {
    return false;
  }
  location = {static_cast<uint32_t>(offset), static_cast<uint32_t>(discriminator)};
  return offset <= max_offset && discriminator <= UINT32_MAX;
}

/// Counts eight spaces at a time, since a loop over single ones ends at a mispredicted branch.
inline size_t indentation(std::string_view line) {
  size_t depth = 0;
  for (; depth + 8 <= line.size(); depth += 8) {
    const uint64_t others = llvm::support::endian::read64le(&line[depth]) ^ 0x2020202020202020;
    if (others != 0) return depth + std::countr_zero(others) / 8;
  }
  return line.find_first_not_of(' ', depth);
}

class TextReader {
 public:
  TextReader(io::Input& input, names::Interner& names, Sink& sink, Flags flags)
      : lines_(input), names_(names), flag_inference_(input.name(), sink), flags_(flags) {}

  void read(const Warn& warn) {
    bool is_cut = false;
    for (std::string_view line; lines_.next(line);) {
      is_cut = is_digit(line.back());
      line_ = trim_end(line);
      read_line();
    }
    end_function();
    flag_inference_.finish();
    if (is_cut) warn(lines_.location() + ": no line break at the end; is the file cut short?");
  }

 private:
  struct OpenBody {
    uint32_t body;
    bool has_metadata;
  };

  [[noreturn]] void fail(std::string_view expected, std::string_view found) const {
    lines_.fail("expected ", expected, ", found ",
                found.empty() ? "the end of the line" : excerpt(found));
  }

  /// Removes ":NUMBER" from the end of `text`.
  bool take_last_count(std::string_view& text, uint64_t& value) const {
    size_t start = text.size();
    while (start > 0 && is_digit(text[start - 1])) --start;
    std::string_view digits = text.substr(start);
    if (start == 0 || text[start - 1] != ':' || digits.empty()) return false;
    if (!take_number(digits, value)) fail("a count below 2^64", digits);
    text = text.substr(0, start - 1);
    return true;
  }

  void read_line() {
    if (line_.empty()) return;
    const size_t depth = indentation(line_);
    const std::string_view text = line_.substr(depth);
    if (depth > 0 && is_digit(text.front())) [[likely]] {
      read_entry(text, enter(depth));
    } else if (depth == 0 && consume(line_, kByteOrderMark)) {
      while (consume(line_, kByteOrderMark)) {
      }
      read_line();
    } else if (trim_start(text).front() == '#') {
      return;
    } else if (text.front() == '\t') {
      lines_.fail("expected spaces as indentation, found a tab");
    } else if (depth == 0) {
      read_header(text);
    } else if (text.front() == '!') {
      read_metadata(text, enter(depth));
    } else {
      fail("a location, OFFSET or OFFSET.DISCRIMINATOR", text);
    }
  }

  /// Closes the bodies deeper than `depth`, and returns the one that a line at that depth belongs
  /// to.
  OpenBody& enter(size_t depth) {
    if (open_.empty()) fail("a function header NAME:TOTAL:HEAD", line_);
    open_.resize(std::min(open_.size(), depth));
    return open_.back();
  }

  Name intern(std::string_view name) {
    if (name.empty()) fail("a name", line_);
    if (const auto guid = guid_in_text(name)) return names_.intern_guid(*guid);
    return names_.intern(name, [&](std::string_view fresh) {
      if (fresh.find('\0') != kNotFound) fail("a name without NUL bytes", fresh);
    });
  }

  void end_function() {
    if (!open_.empty()) flag_inference_.add(function_, evidence_);
    open_.clear();
  }

  void read_header(std::string_view name) {
    end_function();
    function_.clear();
    function_.flags = flags_;
    function_.line = lines_.number();
    Body& root = function_.bodies.emplace_back();
    if (!take_last_count(name, function_.head)) fail("a function header NAME:TOTAL:HEAD", line_);
    if (!take_last_count(name, root.total)) {
      fail("a function header NAME:TOTAL:HEAD, with both the total and the head count", line_);
    }
    evidence_ = {.contexts = false, .probes = false};
    root.name = is_bracketed(name) ? read_context(name) : intern(name);
    open_.push_back({0, false});
  }

  /// A frame's name may hold colons, so only a whole location after the last one counts as such.
  Frame read_frame(std::string_view text) {
    const size_t colon = text.rfind(':');
    Location site;
    if (colon != kNotFound) {
      std::string_view rest = text.substr(colon + 1);
      if (take_location(rest, site, UINT32_MAX) && rest.empty())
        return {intern(text.substr(0, colon)), site};
    }
    return {intern(text)};
  }

  Name read_context(std::string_view bracketed) {
    std::string_view frames = bracketed.substr(1, bracketed.size() - 2);
    for (size_t end = 0; (end = frames.find(kFrameSeparator)) != kNotFound;) {
      function_.callers.push_back(read_frame(frames.substr(0, end)));
      frames.remove_prefix(end + kFrameSeparator.size());
    }
    evidence_.contexts = true;
    if (function_.callers.empty()) {
      evidence_.contexts.reset();
      evidence_.bracketed = intern(bracketed);
    }
    return read_frame(frames).name;
  }

  void read_entry(std::string_view text, const OpenBody& open) {
    const std::string_view whole = text;
    Location location;
    if (!take_location(text, location, kMaxOffset)) {
      fail("an offset up to 65535 and a discriminator of at most 32 bits", whole);
    }
    if (!consume(text, ": ") && !consume(text, ":\t"))
      fail("': ' and a count or a name after the location", whole);
    if (open.has_metadata) fail("only metadata after a ! line of the same depth", whole);
    if (is_blank(text.front())) text = trim_start(text);

    if (is_digit(text.front())) {
      uint64_t count = 0;
      const std::string_view number = text;
      if (!take_number(text, count) || (!text.empty() && !is_blank(text.front()))) {
        fail("a count below 2^64", number);
      }
      function_.counts.push_back({location, open.body, Name::kNone, count});
      if (!text.empty()) read_targets(text, location, open.body, function_.counts);
    } else if (text == "vtables" || text.starts_with("vtables ")) {
      read_targets(text.substr(text.find('s') + 1), location, open.body, function_.vtables);
    } else {
      read_inlinee(text, location, open.body);
    }
  }

  /// A name ends at the first colon that a number and then a blank or the line's end follow.
  void read_targets(std::string_view text, Location location, uint32_t body,
                    std::vector<Count>& into) {
    for (text = trim_start(text); !text.empty(); text = trim_start(text)) {
      for (size_t colon = text.find(':');; colon = text.find(':', colon + 1)) {
        if (colon == kNotFound) fail("NAME:COUNT", text);
        std::string_view rest = text.substr(colon + 1);
        const std::string_view digits =
            rest.substr(0, std::ranges::find_if_not(rest, is_digit) - rest.begin());
        if (digits.empty() || (digits.size() < rest.size() && !is_blank(rest[digits.size()])))
          continue;
        uint64_t count = 0;
        if (!take_number(rest, count)) fail("a count below 2^64", digits);
        into.push_back({location, body, intern(text.substr(0, colon)), count});
        text = rest;
        break;
      }
    }
  }

  void read_inlinee(std::string_view name, Location site, uint32_t parent) {
    uint64_t total = 0;
    if (!take_last_count(name, total)) fail("a count, or an inlinee NAME:TOTAL", name);
    if (open_.size() > kMaxInlineDepth) {
      lines_.fail("inlined deeper than the limit of ", kMaxInlineDepth, " levels");
    }
    // LLVM brackets the inlinees of a context too.
    if (evidence_.contexts != false && is_bracketed(name)) name = name.substr(1, name.size() - 2);
    open_.push_back({static_cast<uint32_t>(function_.bodies.size()), false});
    function_.bodies.push_back(
        {.site = site, .parent = parent, .name = intern(name), .total = total});
  }

  void read_metadata(std::string_view text, OpenBody& open) {
    Body& body = function_.bodies[open.body];
    open.has_metadata = true;
    if (consume(text, "!CFGChecksum:")) {
      const auto checksum = parse_number(trim_start(text));
      if (!checksum) fail("a checksum below 2^64", text);
      if (body.checksum != 0 && body.checksum != *checksum) fail("only one checksum", line_);
      body.checksum = *checksum;
      if (open.body == 0) evidence_.probes = *checksum != 0 ? std::optional(true) : std::nullopt;
    } else if (consume(text, "!Attributes:")) {
      const auto attributes = parse_number<uint32_t>(trim_start(text));
      if (!attributes) fail("attributes below 2^32", text);
      body.attributes |= *attributes;
      if ((*attributes & kShouldBeInlined) != 0) function_.flags |= kPreInlined;
    } else if (text != "!Flat") {
      fail("!CFGChecksum, !Attributes or !Flat", text);
    }
  }

  io::LineReader lines_;
  names::Interner& names_;
  FlagInference flag_inference_;
  Flags flags_;

  std::string_view line_;
  Function function_;
  FlagInference::Evidence evidence_;
  std::vector<OpenBody> open_;  // The function and the inlinees around the current line.
};

}  // namespace

void read_text(io::Input& input, names::Interner& names, Sink& sink, const Warn& warn,
               Flags flags) {
  TextReader(input, names, sink, flags).read(warn);
}

}  // namespace profpipe::sample
