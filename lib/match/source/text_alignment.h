// Aligns the source lines of an old function with those of a new one.
//
// The pairs of lines in a diff are not enough. A diff does not show that code moved, pairs the
// braces of unrelated functions, and says nothing about a line that was only edited. So the two
// texts are compared again. As in Heckel's algorithm, distinctive lines that occur once on each
// side are pinned first, in any order. The lines next to each pin are then aligned by their words,
// and a line that was split or joined is paired with all of its parts.
#pragma once

#include <cstdint>
#include <string_view>

#include "match/source/line_map.h"
#include "source/diff.h"

namespace profpipe::match {

/// The lines of a function in one version of a file.
struct Excerpt {
  const source::FileDiff* file = nullptr;
  uint32_t first = 0;
  uint32_t length = 0;

  auto operator<=>(const Excerpt&) const = default;
};

struct TextAlignment {
  LineMap lines;
  float similarity = 0;  // From 0 to 1: the share of both texts that is aligned.
};

/// `from` is in the old version of its file, and `to` in the new version of the same or another.
TextAlignment align_text(const Excerpt& from, const Excerpt& to);

constexpr bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || (c & 0x80) != 0;
}

/// Returns a trimmed line without the comment that ends it, or nothing if it is all comment.
std::string_view code_of(std::string_view line);

}  // namespace profpipe::match
