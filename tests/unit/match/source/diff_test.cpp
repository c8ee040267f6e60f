#include "source/diff.h"

#include <gmock/gmock.h>

#include "match/source/definitions.h"
#include "match/source/text_alignment.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

source::Diff parse(const std::string& text) {
  io::Input input = io::Input::from_memory("d", text);
  source::Diff diff;
  diff.read(input);
  return diff;
}

std::string refusal_of(const std::string& text) {
  return error_of([&] { parse(text); });
}

/// A diff that removes all of one text and adds all of another, and so pairs no lines itself.
source::Diff replacing(const std::vector<std::string>& before,
                       const std::vector<std::string>& after) {
  std::string text =
      concat("--- a/f.c\n+++ b/f.c\n@@ -1,", before.size(), " +1,", after.size(), " @@\n");
  for (const std::string& line : before) text += "-" + line + "\n";
  for (const std::string& line : after) text += "+" + line + "\n";
  return parse(text);
}

const std::string kHeader = "--- a/f.c\n+++ b/f.c\n";

TEST(Diff, LinesOutsideHunksFollowTheHunksBeforeThem) {
  const source::Diff diff = parse(kHeader + "@@ -3,0 +4,2 @@\n+a\n+b\n@@ -10 +11,0 @@\n-c\n");
  const source::FileDiff& file = diff.files.at(0);
  for (const auto& [before, after] : {std::pair(3U, 3U), {4, 6}, {9, 11}, {11, 12}}) {
    EXPECT_EQ(file.before[before].other, after);
    EXPECT_EQ(file.after[after].other, before);
    EXPECT_FALSE(file.before[before].is_changed);
  }
  EXPECT_THAT(file.before.changed_lines(), ElementsAre(10));
  EXPECT_THAT(file.after.changed_lines(), ElementsAre(4, 5));
}

TEST(Diff, AcceptsWhatEditorsAndMailersDoToIt) {
  const source::Diff diff = parse(
      "\xef\xbb\xbf--- a/f.c \r\n+++ b/f.c\r\n@@ -1,3 +1,3 @@ int f()\r\n\r\n--- x;\r\n"
      "\\ No newline at end of file\r\n+++ y;  \r\n z");
  ASSERT_EQ(diff.files.size(), 1U);
  EXPECT_EQ(diff.files[0].before[2].text, "-- x;");
  EXPECT_EQ(diff.files[0].after[2].text, "++ y;");
  EXPECT_EQ(diff.files[0].after[3].text, "z");
}

const std::string kHunk = "@@ -1 +1 @@\n-a\n+b\n";

TEST(Diff, PathsLoseTheirRoots) {
  const source::Diff diff = parse(
      "--- /src/lib-1.0/x/a b.c\t2024-01-01\n+++ /src/lib-2.0/x/a b.c\t2025-01-01\n" + kHunk +
      "diff --git a/old.c b/dir/new.c\nrename from old.c\nrename to dir/new.c\n--- a/old.c\n+++ "
      "b/dir/new.c\n" +
      kHunk + "diff --git a/n.c b/n.c\n--- /dev/null\n+++ \"b/caf\\303\\251.c\"\n" + kHunk);
  std::vector<std::string> paths;
  for (const source::FileDiff& file : diff.files)
    paths.push_back(file.before.path + ">" + file.after.path);
  EXPECT_THAT(paths, ElementsAre("x/a b.c>x/a b.c", "old.c>dir/new.c", ">caf\xc3\xa9.c"));
}

TEST(Diff, FaultsAreNamed) {
  EXPECT_EQ(refusal_of(""), "");
  EXPECT_EQ(refusal_of("1c1\n< a\n---\n> b\n"),
            "d: expected a unified diff, as from git diff or diff -ru, found none");
  EXPECT_EQ(refusal_of(kHeader + "@@ -1,2 +1,2 @@\n a\n"),
            "d:4: expected the rest of the hunk, found the end of the input");
  EXPECT_EQ(refusal_of("@@ -1 +1 @@\n"),
            "d:1: expected '--- OLD' and '+++ NEW' before the first hunk");
  EXPECT_THAT(refusal_of(kHeader + "@@ -x +1 @@\n"),
              ::testing::StartsWith("d:3: expected '@@ -LINE"));
  EXPECT_THAT(refusal_of(kHeader + "@@ -5 +5 @@\n a\n@@ -2 +2 @@\n a\n"),
              ::testing::StartsWith("d:5: expected a hunk that starts after"));
  EXPECT_THAT(refusal_of(kHeader + kHunk + kHeader + kHunk),
              ::testing::StartsWith("d:7: expected one diff for each file"));
  EXPECT_EQ(refusal_of(kHeader), "d:2: expected a hunk, found the end of the input");
}

TEST(Definitions, ABodyTellsADefinitionFromACall) {
  const source::Diff diff = replacing(
      {"static int parse(int a,", "int b)", "{", "if (ready(a)) {", "return next(b);", "}", "}"},
      {"x"});
  const source::FileVersion& text = diff.files[0].before;
  EXPECT_THAT(match::names_defined(text, 1), ElementsAre("parse"));
  EXPECT_THAT(match::names_defined(text, 4), ::testing::Not(::testing::Contains("ready")));
  EXPECT_THAT(match::names_defined(text, 5), IsEmpty());
  EXPECT_EQ(match::length_of_definition(text, 1), 7U);
}

TEST(TextAlignment, FollowsMovedAndEditedLines) {
  const source::Diff diff =
      replacing({"int f(int n) {", "case ADD:", "push(left + right);", "break;",
                 "case NEG:", "negate(top);", "break;", "}"},
                {"int f(int n) {", "case NEG: // moved up", "  negate( top );", "break;",
                 "case ADD:", "trace();", "push(left + right + carry);", "break;", "}"});
  const source::FileDiff* file = diff.files.data();
  const match::LineMap lines = match::align_text({file, 1, 8}, {file, 1, 9}).lines;
  std::vector<int32_t> targets;
  for (int32_t line = 1; line <= 6; ++line) targets.push_back(lines[line].to);
  EXPECT_THAT(targets, ElementsAre(4, 6, 7, 1, 2, 3));
  EXPECT_TRUE(lines[5].is_exact());
  EXPECT_FALSE(lines[2].is_exact());
  EXPECT_FALSE(lines.is_kept(5));
}

}  // namespace
}  // namespace profpipe::testing
