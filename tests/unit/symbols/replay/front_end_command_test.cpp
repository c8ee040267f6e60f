#include "symbols/replay/front_end_command.h"

#include <iterator>
#include <sstream>

#include "support.h"

namespace profpipe::testing {
namespace {

using symbols::FrontEndCommand;
using symbols::Purpose;

FrontEndCommand replayed(const std::string& line, const std::string& file = "/src/a.c") {
  std::istringstream words(line);
  return symbols::front_end_command(
      {"/src", file, {std::istream_iterator<std::string>(words), {}}});
}

/// What is left of the command's own arguments. The added ones start with -c.
std::string kept(const std::string& arguments) {
  std::string line;
  for (const std::string& word : replayed("clang " + arguments).arguments) {
    if (word == "-c") break;
    line += (line.empty() ? "" : " ") + word;
  }
  return line;
}

TEST(FrontEndCommand, DropsWhatWritesFiles) {
  EXPECT_EQ(kept("-O2 -o a.o -c a.c -MD -MT a.o -MF a.d"), "-O2 a.c");
  EXPECT_EQ(kept("-oa.o -MFa.d -MJ a.json -save-temps=obj -ftime-trace=t a.c"), "a.c");
  EXPECT_EQ(kept("-Xclang -dependency-file -Xclang a.d a.c"), "a.c");
  EXPECT_EQ(kept("-Wp,-MMD,a.d -Wp,-DA,-MD,a.d,-DB a.c"), "-Wp,-DA,-DB a.c");
}

TEST(FrontEndCommand, DropsProfilesAndInstrumentation) {
  EXPECT_EQ(kept("-fprofile-sample-use=a.afdo -fprofile-instr-generate --coverage a.c"), "a.c");
}

TEST(FrontEndCommand, KeepsValuesThatLookLikeOptions) {
  const std::string arguments = "-mllvm -opt-bisect-limit=1 -Xlinker -E -I -o -include b.c a.c";
  EXPECT_EQ(kept(arguments), arguments);
}

TEST(FrontEndCommand, KeepsTheUniqueNamesThatProbesImply) {
  EXPECT_EQ(kept("-fpseudo-probe-for-profiling a.c"), "-funique-internal-linkage-names a.c");
  EXPECT_EQ(kept("-fpseudo-probe-for-profiling -fno-pseudo-probe-for-profiling a.c"),
            "-fno-pseudo-probe-for-profiling a.c");
}

TEST(FrontEndCommand, DropsAPrecompiledHeaderOnlyIfItsSourceIsIncluded) {
  EXPECT_EQ(kept("-include-pch p.h.pch -include p.h a.c"), "-include p.h a.c");
  EXPECT_EQ(kept("-include-pch p.h.pch a.c"), "-include-pch p.h.pch a.c");
}

TEST(FrontEndCommand, AddsItsOptionsBeforeADoubleDash) {
  const std::vector<std::string> arguments = replayed("clang -c -- a.c").arguments;
  EXPECT_THAT(std::vector(arguments.end() - 2, arguments.end()), ElementsAre("--", "a.c"));
}

TEST(FrontEndCommand, RemovesLaunchersButNotWrappers) {
  const FrontEndCommand command = replayed("env A=1 /bin/ccache distcc clang-22 -c a.c");
  EXPECT_THAT(command.environment, ElementsAre("A=1"));
  EXPECT_THAT(command.driver, ElementsAre("clang-22"));
  EXPECT_THAT(replayed("xcrun clang -c a.c").driver, ElementsAre("xcrun", "clang"));
  EXPECT_THAT(replayed("./compile a.c").driver, ElementsAre("./compile"));
}

TEST(FrontEndCommand, TellsWhatACommandIsFor) {
  EXPECT_EQ(replayed("clang -c a.c").purpose, Purpose::kCode);
  EXPECT_EQ(replayed("clang -x c++ -c a.inc", "/src/a.inc").purpose, Purpose::kCode);
  EXPECT_EQ(replayed("clang -E a.c").purpose, Purpose::kNoCode);
  EXPECT_EQ(replayed("clang -x c-header -c a.c").purpose, Purpose::kNoCode);
  EXPECT_EQ(replayed("clang a.o -o app", "/src/a.o").purpose, Purpose::kNoCode);
  EXPECT_EQ(replayed("clang -c a.S", "/src/a.S").purpose, Purpose::kOtherLanguage);
  EXPECT_EQ(replayed("nvcc -x cu -c a.c").purpose, Purpose::kOtherLanguage);
}

TEST(FrontEndCommand, RefusesWhatItCannotReplay) {
  const auto refusal_of = [](const char* line) { return error_of([&] { replayed(line); }); };
  EXPECT_EQ(refusal_of("clang -c a.c | tee"), "expected a single command, found the shell's '|'");
  EXPECT_EQ(refusal_of("clang-cl /c a.c"), "the options of clang-cl are not supported");
  EXPECT_EQ(refusal_of(""), "expected the name of a compiler at the start of its command");
}

TEST(FrontEndCommand, ListsItsIncludeDirectories) {
  EXPECT_THAT(symbols::include_directories(replayed("clang -Ia -I b -isystem c -iquoted a.c")),
              ElementsAre("a", "b", "c", "d"));
}

}  // namespace
}  // namespace profpipe::testing
