#include "sample/text/writer.h"

#include <llvm/ADT/SmallString.h>

#include <algorithm>
#include <charconv>

#include "io/format.h"
#include "sample/text/names.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::sample {
namespace {

/// Whether a reader of call targets would end the name early, at ":NUMBER ".
bool contains_count(std::string_view name) {
  for (size_t colon = 0; (colon = name.find(':', colon)) != std::string_view::npos;) {
    const size_t end = name.find_first_not_of("0123456789", ++colon);
    if (end != std::string_view::npos && end > colon && is_space(name[end])) return true;
  }
  return false;
}

void check_names(const Function& function, const names::Pool& pool) {
  const auto check = [&](Name name, std::string_view role, const auto& is_misread) {
    if (!pool.has_text(name)) return;
    const std::string_view text = pool.text(name);
    if (text.empty() || is_space(text.front()) || text.find('\n') != std::string_view::npos ||
        text.find('\0') != std::string_view::npos || guid_in_text(text) || is_misread(text)) {
      throw Error("text cannot hold ", role, " named ", excerpt(text), "; write extbinary");
    }
  };
  const auto has_separator = [](std::string_view text) {
    return text.find(kFrameSeparator) != std::string_view::npos;
  };

  for (const Frame& frame : function.callers) check(frame.name, "a caller", has_separator);
  check(function.root().name, "a function", [&](std::string_view text) {
    return (function.flags & kContexts) != 0
               ? has_separator(text)
               : text.front() == '#' || text.starts_with(kByteOrderMark);
  });
  for (const Body& body : std::span(function.bodies).subspan(1)) {
    if (!pool.has_text(body.name)) {
      throw Error("text cannot hold an inlinee known only by its MD5, such as ",
                  pool.guid(body.name),
                  "; write extbinary, or give the names back with demangle --names");
    }
    check(body.name, "an inlinee", [](std::string_view text) {
      return is_digit(text.front()) || text.starts_with("vtables ");
    });
  }
  for (const Count& count : function.counts) {
    if (!count.is_line()) check(count.name, "a call target", contains_count);
  }
  for (const Count& count : function.vtables) check(count.name, "a vtable", contains_count);
}

/// Rejects names that would be read back as contexts. "[vdso]" is read as a name only if the
/// profile also has unbracketed names, and "[a @ b]" is always read as a context.
void check_brackets(const Profile& profile, const names::Pool& pool) {
  if ((profile.flags & kContexts) != 0) return;
  size_t bracketed = 0;
  for (const Function& function : profile.functions) {
    const std::string_view name = pool.text(function.root().name);
    if (is_bracketed(name) && (++bracketed == profile.functions.size() ||
                               name.find(kFrameSeparator) != std::string_view::npos)) {
      throw Error("text cannot hold a function named ", excerpt(name),
                  ", which reads as a context; write extbinary");
    }
  }
}

/// Rejects a first function name that would make format detection take the file for another format.
void check_start(const Profile& profile, const names::Pool& pool) {
  if (profile.functions.empty()) return;
  const std::string name = label(profile.functions.front(), pool);
  io::Input start = io::Input::from_memory("the first function's name", name + ":0:0\n");
  if (io::detect_format(start) != io::Format::kSampleText)
    throw Error("text cannot start with a function named ", excerpt(name),
                ", which reads as another format; write extbinary");
}

class TextWriter {
 public:
  TextWriter(const names::Pool& pool, bool mark_flat, io::Output& output)
      : pool_(pool), mark_flat_(mark_flat), output_(output) {}

  void write(const Function& function) {
    flags_ = function.flags;
    std::span<const Count> counts = function.counts;
    std::span<const Count> vtables = function.vtables;
    put(label(function, pool_), ":", function.root().total, ":", function.head, "\n");
    for (uint32_t i = 0; i < function.bodies.size(); ++i) {
      const Body& body = function.bodies[i];
      if (i > 0) {
        while (open_.back().body_index != body.parent) close_body(function);
        write_inlinee(body);
      }
      open_.push_back({i, {}});
      write_lines(take_body(counts, i), take_body(vtables, i));
    }
    while (!open_.empty()) close_body(function);
    if (mark_flat_ && function.bodies.size() == 1) put(" !Flat\n");
  }

  void flush() {
    output_.write(buffer_.str());
    buffer_.clear();
  }

 private:
  struct OpenBody {
    uint32_t body_index;
    // The sites not yet written, in reverse order.
    std::vector<std::span<const Count>> vtable_sites;
  };

  void put_one(std::string_view text) { buffer_ += text; }
  void put_one(Name name) {
    pool_.has_text(name) ? put_one(pool_.text(name)) : put_one(pool_.guid(name));
  }

  void put_one(uint64_t number) {
    std::array<char, 20> digits;
    buffer_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  void put_one(Location location) {
    put_one(location.offset);
    if (location.discriminator != 0) put(".", location.discriminator);
  }

  template <typename... Parts>
  void put(const Parts&... parts) {
    (put_one(parts), ...);
  }

  template <typename... Parts>
  void start_line(const Parts&... parts) {
    if (buffer_.size() >= io::kWriteSize) flush();
    buffer_.append(open_.size(), ' ');
    put(parts...);
  }

  void write_vtables(std::span<const Count> site) {
    start_line(site.front().location, ": vtables ");
    for (const Count& type : site) put(type.name, ":", type.value, " ");
    put("\n");
  }

  /// Vtables are written after the line at their location. Those at a location without a line are
  /// deferred until the inlinees are written.
  void write_lines(std::span<const Count> counts, std::span<const Count> vtables) {
    std::vector<std::span<const Count>>& pending = open_.back().vtable_sites;
    while (!counts.empty()) {
      const std::span<const Count> line = take_line(counts);
      const Location location = line.front().location;
      start_line(location, ": ", line.front().value);
      for (const Count& target : line.subspan(1)) put(" ", target.name, ":", target.value);
      put("\n");
      while (!vtables.empty() && vtables.front().location < location)
        pending.push_back(take_site(vtables));
      if (!vtables.empty() && vtables.front().location == location)
        write_vtables(take_site(vtables));
    }
    while (!vtables.empty()) pending.push_back(take_site(vtables));
    std::ranges::reverse(pending);
  }

  void write_vtables_before(Location limit) {
    std::vector<std::span<const Count>>& pending = open_.back().vtable_sites;
    for (; !pending.empty() && pending.back().front().location < limit; pending.pop_back()) {
      write_vtables(pending.back());
    }
  }

  void write_inlinee(const Body& body) {
    write_vtables_before(body.site);
    const bool brackets = (flags_ & kContexts) != 0;
    start_line(body.site, brackets ? ": [" : ": ", body.name, brackets ? "]:" : ":", body.total,
               "\n");
  }

  void close_body(const Function& function) {
    const Body& body = function.bodies[open_.back().body_index];
    write_vtables_before({UINT32_MAX, 0});
    if ((flags_ & kProbes) != 0) start_line("!CFGChecksum: ", body.checksum, "\n");
    if (body.attributes != 0) start_line("!Attributes: ", body.attributes, "\n");
    open_.pop_back();
  }

  const names::Pool& pool_;
  bool mark_flat_;
  io::Output& output_;
  llvm::SmallString<0> buffer_;
  Flags flags_ = 0;
  std::vector<OpenBody> open_;
};

}  // namespace

void write_text(const Profile& profile, const names::Pool& pool, bool mark_flat,
                io::Output& output) {
  for (const Function& function : profile.functions) check_names(function, pool);
  check_brackets(profile, pool);
  check_start(profile, pool);
  TextWriter writer(pool, mark_flat, output);
  for (const Function& function : profile.functions) writer.write(function);
  writer.flush();
}

}  // namespace profpipe::sample
