// Where the lines of an old function are in its new version, as far as the source text tells.
#pragma once

#include <cstdint>
#include <vector>

namespace profpipe::match {

/// Lines are offsets from the first line of their function.
class LineMap {
 public:
  struct Line {
    /// The new line. For a line without a counterpart, this is a place between its neighbours.
    int32_t to = 0;
    float similarity = 0;  // 1 for the same text, less for an edited line, and 0 for none.
    int32_t more = 0;      // If the line was split, how many lines after `to` have parts of it.
    bool is_bare = false;  // It has no words, like a closing brace.
    bool may_be_enabled = false;  // It was under a preprocessor condition that has changed.

    bool is_exact() const { return similarity == 1; }
  };

  LineMap() = default;

  /// `lines` has an entry for each old line, starting with the first.
  explicit LineMap(std::vector<Line> lines, bool has_text = true)
      : lines_(std::move(lines)), has_text_(has_text) {
    for (const Line& line : lines_) {
      if (!line.is_exact() || line.may_be_enabled) continue;
      if (line.to >= std::ssize(kept_)) kept_.resize(line.to + 1);
      kept_[line.to] = line.is_bare ? Kept::kText : Kept::kCode;
    }
  }

  /// Moves every line after the first, without any knowledge of the text.
  static LineMap shifted(int32_t shift) { return LineMap({{0}, {1 + shift}}, false); }

  bool has_text() const { return has_text_; }

  /// A line outside the map has no counterpart, and keeps its distance from the nearer end.
  Line operator[](int32_t from) const {
    if (from < 0 || lines_.empty()) return {from};
    const auto last = static_cast<int32_t>(lines_.size() - 1);
    return from <= last ? lines_[from] : Line{lines_.back().to + from - last};
  }

  /// Whether a new line has the same text as an old one, under the same conditions.
  bool is_kept(int32_t to) const { return kept(to) != Kept::kNothing; }

  /// Whether that text also shows that the code is the same. A closing brace does not, since it
  /// runs the destructors of its block.
  bool has_old_code(int32_t to) const { return kept(to) == Kept::kCode; }

 private:
  enum class Kept : uint8_t { kNothing, kText, kCode };

  Kept kept(int32_t to) const {
    return to >= 0 && to < std::ssize(kept_) ? kept_[to] : Kept::kNothing;
  }

  std::vector<Line> lines_;
  bool has_text_ = false;
  std::vector<Kept> kept_;  // For each new line.
};

}  // namespace profpipe::match
