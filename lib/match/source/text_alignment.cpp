#include "match/source/text_alignment.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <unordered_map>

#include "match/source/definitions.h"
#include "match/tuning.h"
#include "names/guid.h"
#include "support/hash_index.h"
#include "support/sort_unique.h"
#include "support/text.h"

namespace profpipe::match {
namespace {

constexpr const auto& kText = kTuning.text;
constexpr int32_t kNoLine = -1;

enum class Directive : uint8_t { kNone, kIf, kElse, kEndif };

struct Line {
  bool is_shown = false;
  std::vector<uint64_t> tokens = {};  // The hashes of its words and other characters, in order.
  uint64_t hash = 0;                  // Of its tokens.
  llvm::SmallVector<uint64_t, 8> words = {};  // The hashes of its identifiers and numbers, sorted.
  float weight = 0;                           // The sum over its words; rare ones weigh more.
  int32_t in_diff = kNoLine;                  // The line that the diff pairs it with.
  int32_t partner = kNoLine;                  // The first, if it has several.
  int32_t more_partners = 0;                  // How many of the next lines have parts of it too.
  float similarity = 0;
  Directive directive = Directive::kNone;
};

using Lines = std::vector<Line>;

Directive directive_of(std::string_view code) {
  if (!code.starts_with('#')) return Directive::kNone;
  code = trim_start(code.substr(1));
  if (code.starts_with("if")) return Directive::kIf;
  if (code.starts_with("el")) return Directive::kElse;
  return code.starts_with("endif") ? Directive::kEndif : Directive::kNone;
}

/// For each aligned line, whether it is under a preprocessor condition that was edited or removed.
std::vector<bool> under_changed_conditions(const Lines& lines) {
  std::vector<bool> result;
  std::vector<bool> open = {false};  // The same for each #if that has not ended.
  for (const Line& line : lines) {
    if (line.directive == Directive::kIf) open.push_back(open.back());
    if (line.directive == Directive::kEndif) {
      if (open.size() > 1) open.pop_back();
    } else if (line.directive != Directive::kNone && line.similarity < 1) {
      open.back() = true;
    }
    result.push_back(open.back());
  }
  return result;
}

Line parse_line(std::string_view code) {
  Line line{.is_shown = true, .directive = directive_of(code)};
  while (!(code = trim_start(code)).empty()) {
    const size_t word = std::ranges::find_if_not(code, is_identifier_character) - code.begin();
    const std::string_view token = code.substr(0, std::max<size_t>(word, 1));
    const uint64_t hash = names::hash_of(token);
    line.tokens.push_back(hash);
    line.hash = mix(line.hash + 1, hash);
    if (word > 0) line.words.push_back(hash);
    code.remove_prefix(token.size());
  }
  sort_unique(line.words);
  return line;
}

Lines lines_of(const source::FileVersion& version, const Excerpt& own, const Excerpt& other) {
  Lines lines;
  for (uint32_t i = 0; i < own.length; ++i) {
    const source::SourceLine source = version[own.first + i];
    lines.push_back(source.text ? parse_line(code_of(*source.text)) : Line{});
    if (own.file == other.file && !source.is_changed && source.other - other.first < other.length)
      lines.back().in_diff = static_cast<int32_t>(source.other - other.first);
  }
  return lines;
}

/// Whether an excerpt of several lines is known to end where its function does.
bool is_whole(const source::FileVersion& version, const Excerpt& excerpt) {
  return excerpt.length > 1 && length_of_definition(version, excerpt.first) == excerpt.length;
}

class TextAligner {
 public:
  TextAligner(const Excerpt& from, const Excerpt& to)
      : old_(lines_of(from.file->before, from, to)), new_(lines_of(to.file->after, to, from)) {
    for (const Line& line : llvm::concat<Line>(old_, new_)) {
      for (const uint64_t word : line.words) ++lines_with_word_[word];
    }
    for (Line& line : llvm::concat<Line>(old_, new_)) {
      line.weight = line.is_shown ? kText.bare_line : kText.hidden_line;
      for (const uint64_t word : line.words) line.weight += weight_of(word);
    }
    // The brace that closes a function must not be taken for one that closes a new block.
    if (is_whole(from.file->before, from) && is_whole(to.file->after, to) &&
        old_.back().hash == new_.back().hash)
      pair(static_cast<int32_t>(from.length - 1), static_cast<int32_t>(to.length - 1), 1);
  }

  TextAlignment run() {
    pair(0, 0, similarity(old_[0], new_[0]));
    pin_distinctive_lines();
    for (const int32_t direction : {1, -1}) {
      for (int32_t i = 0; i < std::ssize(old_); ++i) {
        if (old_[i].partner != kNoLine) align_gap(i, old_[i].partner, direction);
      }
    }
    for (int32_t i = 1; i < std::ssize(old_); ++i) add_parts(old_, i, new_);
    for (int32_t j = 1; j < std::ssize(new_); ++j) add_parts(new_, j, old_);
    return {line_map(), (share_aligned(old_) + share_aligned(new_)) / 2};
  }

 private:
  float weight_of(uint64_t word) const {
    return 1 / std::sqrt(static_cast<float>(std::max(lines_with_word_.at(word), 2U)));
  }

  void pair(int32_t i, int32_t j, float similarity) {
    old_[i].partner = j;
    new_[j].partner = i;
    old_[i].similarity = new_[j].similarity = similarity;
  }

  float similarity(const Line& a, const Line& b) const {
    if (!a.is_shown || !b.is_shown) return a.in_diff == &b - new_.data() ? 1 : 0;
    if (a.hash == b.hash) return 1;
    float common = 0;
    for (const uint64_t word : a.words)
      common += std::ranges::binary_search(b.words, word) ? weight_of(word) : 0;
    return 2 * common / (a.weight + b.weight);
  }

  /// Pins the lines that the diff does not show, since they are far from any change, and those with
  /// words whose text occurs once on each side.
  void pin_distinctive_lines() {
    std::unordered_map<uint64_t, std::array<llvm::SmallVector<int32_t, 1>, 2>> by_text;
    for (const int side : {0, 1}) {
      for (const auto& [index, line] : llvm::enumerate(side == 0 ? old_ : new_)) {
        if (line.words.size() >= kText.min_pinned_words)
          by_text[line.hash][side].push_back(static_cast<int32_t>(index));
      }
    }
    for (int32_t i = 1; i < std::ssize(old_); ++i) {
      int32_t j = old_[i].is_shown ? kNoLine : old_[i].in_diff;
      if (const auto found = by_text.find(old_[i].hash);
          found != by_text.end() && found->second[0].size() == 1 && found->second[1].size() == 1)
        j = found->second[1].front();
      if (j != kNoLine && old_[i].partner == kNoLine && new_[j].partner == kNoLine) pair(i, j, 1);
    }
  }

  /// How many free lines follow line `at`, or precede it if `direction` is -1.
  static int32_t free_lines(const Lines& lines, int32_t at, int32_t direction) {
    int32_t count = 0;
    while (count < kText.max_gap && (at += direction) >= 0 && at < std::ssize(lines) &&
           lines[at].partner == kNoLine)
      ++count;
    return count;
  }

  /// Aligns the free lines next to the pair (i, j) in order, so as to share the most text.
  void align_gap(int32_t i, int32_t j, int32_t direction) {
    const int32_t rows = free_lines(old_, i, direction);
    const int32_t columns = rows == 0 ? 0 : free_lines(new_, j, direction);
    if (columns == 0) return;
    const auto old_at = [&](int32_t row) { return i + (row + 1) * direction; };
    const auto new_at = [&](int32_t column) { return j + (column + 1) * direction; };
    std::vector<float> totals((rows + 1) * (columns + 1));
    const auto total = [&](int32_t row, int32_t column) -> float& {
      return totals[row * (columns + 1) + column];
    };
    const auto total_if_paired = [&](int32_t row, int32_t column) {
      const Line& a = old_[old_at(row)];
      const Line& b = new_[new_at(column)];
      const float shared = similarity(a, b);
      if (shared < kText.min_similarity) return -1.0F;
      const float bonus = a.in_diff == new_at(column) ? kText.paired_by_diff : 0;
      return total(row + 1, column + 1) + shared * (a.weight + b.weight) + bonus;
    };
    for (int32_t row = rows; row-- > 0;) {
      for (int32_t column = columns; column-- > 0;) {
        total(row, column) = std::max(
            {total_if_paired(row, column), total(row + 1, column), total(row, column + 1)});
      }
    }
    for (int32_t row = 0, column = 0; row < rows && column < columns;) {
      if (total_if_paired(row, column) >= total(row, column)) {
        pair(old_at(row), new_at(column), similarity(old_[old_at(row)], new_[new_at(column)]));
        ++row;
        ++column;
      } else {
        ++(total(row + 1, column) >= total(row, column + 1) ? row : column);
      }
    }
  }

  /// The words that are among some of a line's tokens, as a line of their own.
  Line part_of(const Line& line, const std::vector<uint64_t>& tokens) const {
    Line part{.is_shown = true, .weight = kText.bare_line};
    for (const uint64_t word : line.words) {
      if (!llvm::is_contained(tokens, word)) continue;
      part.words.push_back(word);
      part.weight += weight_of(word);
    }
    return part;
  }

  /// If a line was split, or made by joining several, only one of the parts is its partner so far.
  /// This adds the free lines around that one that have the rest of its code.
  void add_parts(Lines& wholes, int32_t index, Lines& parts) const {
    Line& whole = wholes[index];
    if (whole.partner == kNoLine || whole.similarity == 1 ||
        whole.tokens.size() > kText.max_split_tokens)
      return;
    std::vector<uint64_t> rest = whole.tokens;
    const auto take = [&](int32_t at) {
      const Line& part = parts[at];
      if (const auto copy = std::ranges::search(rest, part.tokens); !copy.empty()) {
        rest.erase(copy.begin(), copy.end());
        return true;
      }
      if (part.words.empty() || similarity(part_of(whole, rest), part) < kText.min_similarity)
        return false;
      std::erase_if(rest,
                    [&](uint64_t token) { return std::ranges::binary_search(part.words, token); });
      return true;
    };
    const auto farthest = [&](int32_t direction) {
      int32_t last = whole.partner;
      for (int32_t left = std::min(free_lines(parts, last, direction), kText.max_parts);
           left > 0 && take(last + direction); --left)
        last += direction;
      return last;
    };
    if (!take(whole.partner)) return;
    const int32_t first = farthest(-1);
    const std::span taken = std::span(parts).subspan(first, farthest(1) - first + 1);
    if (taken.size() == 1) return;
    Line joined{.is_shown = true};
    for (const Line& part : taken) {
      joined.words.append(part.words);
      joined.weight += part.weight;
    }
    sort_unique(joined.words);
    whole.partner = first;
    whole.more_partners = static_cast<int32_t>(taken.size() - 1);
    whole.similarity = std::max(whole.similarity, similarity(whole, joined));
    for (Line& part : taken) {
      part.partner = index;
      part.similarity = whole.similarity;
    }
  }

  /// A line without a partner follows its predecessor for as long as free new lines do.
  LineMap line_map() const {
    std::vector<LineMap::Line> lines;
    int32_t to = 0;
    const std::vector<bool> may_be_enabled = under_changed_conditions(old_);
    for (const auto& [line, is_conditional] : llvm::zip(old_, may_be_enabled)) {
      if (line.partner != kNoLine) {
        to = line.partner;
      } else if (to + 1 >= std::ssize(new_) || new_[to + 1].partner == kNoLine) {
        ++to;
      }
      const bool is_bare = line.is_shown && line.words.empty();
      lines.push_back({to, line.similarity, line.more_partners, is_bare, is_conditional});
      to += line.more_partners;
    }
    return LineMap(std::move(lines));
  }

  /// An edited line counts for little, because unrelated code often uses the same variables.
  static float share_aligned(const Lines& lines) {
    float aligned = 0;
    float total = 0;
    for (const Line& line : lines) {
      aligned += line.weight * line.similarity * line.similarity;
      total += line.weight;
    }
    return aligned / total;
  }

  Lines old_;
  Lines new_;
  std::unordered_map<uint64_t, uint32_t> lines_with_word_;
};

}  // namespace

std::string_view code_of(std::string_view line) {
  // A line inside a block comment customarily starts with a star, which code follows with a name.
  if (line == "*" || line.starts_with("* ") || line.starts_with("** ") || line.starts_with("*/"))
    return {};
  size_t end = line.find("//");
  if (const size_t block = line.find("/*");
      block < end && line.find("*/", block) >= line.size() - 2)
    end = block;
  return trim_end(line.substr(0, end));
}

TextAlignment align_text(const Excerpt& from, const Excerpt& to) {
  return TextAligner(from, to).run();
}

}  // namespace profpipe::match
