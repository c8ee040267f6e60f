#include "names/demangle_text.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "io/lines.h"
#include "io/parallel.h"
#include "io/text.h"

namespace profpipe::names {
namespace {

constexpr size_t kPieceBytes = size_t{32} << 10;
constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr size_t kOutsideBatchBytes = size_t{32} << 20;

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet alphanumerics_and(std::string_view others) {
  CharacterSet set{};
  for (int c = 0; c < 128; ++c)
    set[c] = (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  for (const char c : others) set[c] = true;
  return set;
}

constexpr CharacterSet kWord = alphanumerics_and("_.$");
constexpr CharacterSet kMicrosoftWord = alphanumerics_and("_$?@<>-");

size_t span_of(std::string_view text, const CharacterSet& set) {
  return std::ranges::find_if_not(text, [&](unsigned char c) { return set[c]; }) - text.begin();
}

/// MSVC's names end in a letter, digit or @; what follows is the surrounding text's.
std::string_view microsoft_word(std::string_view text) {
  const std::string_view word = text.substr(0, span_of(text, kMicrosoftWord));
  return word.substr(0, word.find_last_not_of("?<>-") + 1);
}

/// Calls `plain(text)` and `name(word)` for the pieces of `text`, in order.
void split(std::string_view text, bool is_for_outside, const auto& plain, const auto& name) {
  size_t copied = 0;
  size_t microsoft_searched = 0;
  for (size_t at = 0; at < text.size();) {
    std::string_view word = text.substr(at, span_of(text.substr(at), kWord));
    if (text[at] == '?' && at >= microsoft_searched) {
      const std::string_view candidate = microsoft_word(text.substr(at));
      microsoft_searched = at + span_of(text.substr(at), kMicrosoftWord);
      if (candidate.find('@') != std::string_view::npos) word = candidate;
    }
    // An outside demangler may know other schemes, such as Swift's "$s".
    if (may_be_mangled(word) ||
        (is_for_outside && (word.starts_with('_') || word.starts_with('$')))) {
      plain(text.substr(copied, at - copied));
      name(word);
      copied = at + word.size();
    }
    at += std::max<size_t>(word.size(), 1);
  }
  plain(text.substr(copied));
}

class TextDemangler {
 public:
  TextDemangler(const DemangleOptions& options, unsigned threads, io::Output& output,
                const Warn& warn)
      : output_(output), warnings_(warn) {
    const Warn warn_in_turn = [this](const std::string& message) {
      const std::scoped_lock lock(warnings_mutex_);
      warnings_(message);
    };
    for (unsigned i = 0; i < (options.command.empty() ? threads : 1); ++i)
      demanglers_.emplace_back(options, warn_in_turn);
  }

  void copy(io::Input& input) {
    const bool is_outside = demanglers_.front().is_outside();
    size_t searched = 0;
    for (bool has_more = true;; has_more = input.fill()) {
      const std::string_view text = input.buffered();
      const bool can_wait = is_outside || input.is_ready();
      if (has_more && can_wait && text.size() < (is_outside ? kOutsideBatchBytes : kBatchBytes))
        continue;

      const size_t last_break = text.substr(searched).rfind('\n');
      const size_t size = !has_more                              ? text.size()
                          : last_break == std::string_view::npos ? 0
                                                                 : searched + last_break + 1;
      if (size > 0) write(text.substr(0, size));
      if (!has_more) return;
      input.consume(size);
      searched = text.size() - size;
      if (searched > io::kMaxLineLength) {
        throw Error(input.name(), ": a line is longer than the limit of ", io::kMaxLineLength >> 20,
                    " MiB");
      }
    }
  }

  void finish() const { warnings_.finish("names stay mangled"); }

 private:
  void write(std::string_view text) {
    Demangler& first = demanglers_.front();
    if (first.is_outside())
      split(text, true, [](std::string_view) {}, [&](std::string_view word) { first.want(word); });

    std::vector<std::string_view> pieces;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(pieces.back().size())) {
      pieces.push_back(rest.substr(0, std::min(rest.find('\n', kPieceBytes), rest.size() - 1) + 1));
    }
    results_.resize(std::max(results_.size(), pieces.size()));
    io::for_each_index(pieces.size(), demanglers_.size(), [&](size_t i, unsigned worker) {
      Demangler& demangler = demanglers_[worker];
      std::string result = std::move(results_[i]);
      result.clear();
      split(
          pieces[i], demangler.is_outside(), [&](std::string_view plain) { result += plain; },
          [&](std::string_view word) { result += demangler(word); });
      results_[i] = std::move(result);
    });

    if (!text.ends_with('\n')) results_[pieces.size() - 1] += '\n';
    for (size_t i = 0; i < pieces.size(); ++i) output_.write(results_[i]);
    for (Demangler& demangler : demanglers_) demangler.trim();
  }

  io::Output& output_;
  std::mutex warnings_mutex_;
  FewWarnings warnings_;
  std::deque<Demangler> demanglers_;  // One a thread.
  std::vector<std::string> results_;
};

}  // namespace

void demangle_text(const std::vector<std::string>& paths, const DemangleOptions& options,
                   unsigned threads, io::Output& output, const Warn& warn) {
  TextDemangler demangler(options, threads, output, warn);
  for (const std::string& path : paths) {
    io::Input input(path);
    demangler.copy(input);
  }
  demangler.finish();
  output.commit();
}

}  // namespace profpipe::names
