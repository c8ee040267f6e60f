#include "sample/support.h"

namespace profpipe::testing {
namespace {

TEST(TextReader, TakesFilesAsEditorsSaveThem) {
  EXPECT_EQ(
      normal_text(
          "\xef\xbb\xbf  \r\n  # note\r\nf:10:1 \r\n\r\n 1:  5\tg:3\th:4 \r\n 2: i:2\t\r\n  1: 2"),
      "f:10:1\n 1: 5 h:4 g:3\n 2: i:2\n  1: 2\n");
}

TEST(TextReader, WarnsOfAFileThatEndsInANumber) {
  EXPECT_THAT(Merged({"f:10:1\n 1: 1"}).warnings.seen,
              ElementsAre("in:2: no line break at the end; is the file cut short?"));
}

TEST(TextReader, SumsWhatIsRepeated) {
  EXPECT_EQ(
      normal_text(
          "f:1:1\n 1: 1 g:1 g:2\n 2: h:1\n  1: 1\n 1: 18446744073709551615\nf:1:1\n 2: h:1\n"),
      "f:2:2\n 1: 18446744073709551615 g:3\n 2: h:2\n  1: 1\n");
}

TEST(TextReader, MetadataMayComeInAnyOrder) {
  EXPECT_EQ(normal_text("f:1:1\n !Attributes: 1\n !CFGChecksum: 5\n !Flat\n"),
            "f:1:1\n !CFGChecksum: 5\n !Attributes: 1\n");
}

TEST(TextReader, ContextFramesKeepTheirColons) {
  EXPECT_EQ(normal_text("[a::b:1 @ c::d]:1:1\n[a::b:1 @ c::d:9]:1:1\n"), "[a::b:1 @ c::d]:2:2\n");
}

TEST(TextReader, ABracketedNameAmongPlainOnesIsAName) {
  Merged merged({"[vdso]:2:1\nf:1:1\n"});
  EXPECT_EQ(merged.profile.flags, 0);
  EXPECT_EQ(merged.pool.text(merged.profile.functions.at(0).root().name), "[vdso]");
  EXPECT_EQ(Merged({"[main]:2:1\n"}).profile.flags, sample::kContexts);
}

TEST(TextReader, AChecksumOfZeroFitsEitherKind) {
  EXPECT_EQ(Merged({"f:1:1\n !CFGChecksum: 0\ng:1:1\n !CFGChecksum: 3\n"}).profile.flags,
            sample::kProbes);
  EXPECT_EQ(Merged({"f:1:1\n !CFGChecksum: 0\ng:1:1\n"}).profile.flags, 0);
}

TEST(TextReader, SaysWhereAndWhy) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" 1:57", "expected ': ' and a count or a name after the location, found '1:57'"},
      {" 65536.1: 1",
       "expected an offset up to 65535 and a discriminator of at most 32 bits, found '65536.1: 1'"},
      {" 1: 18446744073709551616", "expected a count below 2^64, found '18446744073709551616'"},
      {" 1: 5 g", "expected NAME:COUNT, found 'g'"},
      {" 1: -5", "expected a count, or an inlinee NAME:TOTAL, found '-5'"},
      {" !Colour: 1", "expected !CFGChecksum, !Attributes or !Flat, found '!Colour: 1'"},
      {"\t1: 5", "expected spaces as indentation, found a tab"},
      {":1:1", "expected a name, found ':1:1'"},
      {"[]:5:1", "expected a name, found '[]:5:1'"},
      {"\0g:1:1"s, "expected a name without NUL bytes, found '\\x00g'"},
      {"5:3",
       "expected a function header NAME:TOTAL:HEAD, with both the total and the head count, found "
       "'5:3'"},
      {"[a:1 @ b]:1:1",
       "expected a plain function as on line 1, found a [context]; one file cannot hold unlike "
       "profiles"},
  };
  for (const auto& [line, message] : cases)
    EXPECT_EQ(read_error("f:1:1\n" + line + "\n"), "in:2: " + message);
}

TEST(TextWriter, WritesVtablesOnceWhateverElseIsAtTheirLocation) {
  const std::string text =
      "f:9:1\n 1: 3\n 1: vtables A:1 \n 1: g:2\n 2: vtables B:1 \n 3: g:2\n 3: vtables C:1 \n";
  EXPECT_EQ(normal_text(text), text);
}

TEST(TextWriter, RefusesNamesThatWouldBeMisread) {
  for (
      const std::string fields :
      {R"("function":"a\nb")", R"("function":"#a")", R"("function":"[vdso]")",
       R"("function":"12345678901")",
       R"("function":"f","inlinees":[{"parent":-1,"offset":1,"function":"1a","total":1}])",
       R"("function":"f","lines":[{"offset":1,"count":1,"targets":[{"function":"a:1 b","count":1}]}])"}) {
    EXPECT_THAT(error_of([&] { normal_text(R"({"kind":"sample","total":1,)" + fields + "}"); }),
                StartsWith("text cannot hold"));
  }
}

}  // namespace
}  // namespace profpipe::testing
