#include "names/demangle/text.h"

#include <algorithm>
#include <array>
#include <deque>

#include "io/lines.h"
#include "support/parallel.h"
#include "support/simd.h"
#include "support/text.h"

namespace profpipe::names {
namespace {

constexpr size_t kChunkBytes = size_t{64} << 10;
constexpr size_t kExternalBatchBytes = size_t{32} << 20;

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet alphanumerics_and(std::string_view others) {
  CharacterSet set{};
  for (int c = 0; c < 128; ++c)
    set[c] = (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  for (const char c : others) set[c] = true;
  return set;
}

constexpr CharacterSet kWord = alphanumerics_and("_.$");
constexpr CharacterSet kMicrosoftWord = alphanumerics_and("_$?@<>-.");

size_t span_of(std::string_view text, const CharacterSet& set) {
  return std::ranges::find_if_not(text, [&](unsigned char c) { return set[c]; }) - text.begin();
}

/// Computes span_of(text, kWord) 16 bytes at a time. `text` must not be empty.
size_t word_length(std::string_view text) {
  if (!kWord[static_cast<unsigned char>(text.front())]) return 0;
  size_t length = 0;
  for (; length + sizeof(simd::Block) <= text.size(); length += sizeof(simd::Block)) {
    const simd::Block c = simd::load_block(text.data() + length);
    const size_t run =
        simd::first_set(~(simd::within(c, '0', '9') | simd::within(c | 32, 'a', 'z') | (c == '_') |
                          (c == '.') | (c == '$')));
    if (run < sizeof(simd::Block)) return length + run;
  }
  return length + span_of(text.substr(length), kWord);
}

/// An MSVC name ends in a letter, a digit or @. Trailing punctuation belongs to the surrounding
/// text.
std::string_view microsoft_word(std::string_view text) {
  const std::string_view word = text.substr(0, span_of(text, kMicrosoftWord));
  return word.substr(0, word.find_last_not_of("?<>-.") + 1);
}

/// Calls `plain(text)` and `name(word)` for the pieces of `text`, in order.
void split(std::string_view text, bool is_external, const auto& plain, const auto& name) {
  size_t copied = 0;
  size_t microsoft_searched = 0;
  for (size_t at = 0; at < text.size();) {
    std::string_view word = text.substr(at, word_length(text.substr(at)));
    if (text[at] == '?' && at >= microsoft_searched) {
      const std::string_view candidate = microsoft_word(text.substr(at));
      microsoft_searched = at + span_of(text.substr(at), kMicrosoftWord);
      if (candidate.find('@') != std::string_view::npos) word = candidate;
    }
    // An external demangler may know other schemes, such as Swift's "$s".
    if (may_be_mangled(word) || (is_external && (word.starts_with('_') || word.starts_with('$')))) {
      plain(text.substr(copied, at - copied));
      name(word);
      copied = at + word.size();
    }
    at += std::max<size_t>(word.size(), 1);
  }
  plain(text.substr(copied));
}

/// Consumes at least `wanted` bytes of whole lines, or the rest of the input. With `returns_early`,
/// it returns the lines that have arrived instead of blocking for more.
std::string_view take_lines(io::Input& input, size_t wanted, bool returns_early) {
  size_t size = 0;
  for (size_t searched = 0;;) {
    const std::string_view text = input.buffered();
    if (const size_t last = text.substr(searched).rfind('\n'); last != std::string_view::npos)
      size = searched + last + 1;
    searched = text.size();
    if (size >= wanted || (size > 0 && returns_early && !input.is_ready())) break;
    if (searched - size > io::kMaxLineLength) {
      throw Error(input.name(), ": a line is longer than the limit of ", io::kMaxLineLength >> 20,
                  " MiB");
    }
    if (!input.fill()) {
      size = searched;
      break;
    }
  }
  const std::string_view lines = input.buffered().substr(0, size);
  input.consume(size);
  return lines;
}

struct alignas(64) Worker {
  explicit Worker(const DemangleOptions& options)
      : demangler(options, [this](const std::string& message) { warnings.push_back(message); }) {}

  void demangle() {
    const bool is_outside = demangler.is_outside();
    if (is_outside)
      split(
          lines, true, [](std::string_view) {},
          [&](std::string_view word) { demangler.want(word); });
    result.clear();
    split(
        lines, is_outside, [&](std::string_view plain) { result += plain; },
        [&](std::string_view word) {
          if (is_outside || has_seen(word)) {
            result += demangler(word);
          } else {
            demangler.append(word, result);
          }
        });
    if (!lines.ends_with('\n')) result += '\n';
    demangler.trim();
  }

  /// Whether `word` was seen recently. Caching a name costs a third as much as demangling it, and a
  /// symbol table repeats no names, so a name is cached only on its second occurrence.
  bool has_seen(std::string_view word) {
    const uint64_t hash = hash_of(word);
    const auto mark = static_cast<uint16_t>(hash >> 48);
    return std::exchange(recent[hash % recent.size()], mark) == mark;
  }

  Demangler demangler;
  std::string lines;
  std::string result;
  std::array<uint16_t, 1 << 15> recent{};
  std::vector<std::string> warnings;
};

}  // namespace

void demangle_text(const std::vector<std::string>& paths, const DemangleOptions& options,
                   unsigned threads, io::Output& output, const Warn& warn) {
  const bool is_outside = !options.command.empty();
  std::deque<Worker> workers;
  while (workers.size() < (is_outside ? 1 : threads)) workers.emplace_back(options);
  FewWarnings warnings(warn);

  for (const std::string& path : paths) {
    io::Input input(path);
    const auto read = [&](unsigned i) {
      workers[i].lines =
          take_lines(input, is_outside ? kExternalBatchBytes : kChunkBytes, !is_outside);
      return !workers[i].lines.empty();
    };
    const auto write = [&](unsigned i) {
      for (const std::string& message : std::exchange(workers[i].warnings, {})) warnings(message);
      output.write(workers[i].result);
    };
    run_in_order(workers.size(), {read, [&](unsigned i) { workers[i].demangle(); }, write});
  }
  warnings.finish("names stay mangled");
  output.commit();
}

}  // namespace profpipe::names
