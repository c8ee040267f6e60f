#include "symbols/replay/database.h"

#include "support.h"

namespace profpipe::testing {
namespace {

std::vector<symbols::CompileCommand> commands_in(std::string text) {
  io::Input in = input(std::move(text));
  return symbols::read_database(in, "/base");
}

std::string refusal_of(const std::string& text) {
  return error_of([&] { commands_in(text); });
}

bool is_database(std::string text) {
  io::Input in = input(std::move(text));
  return symbols::is_database(in);
}

const std::string kEntry = R"({"directory": "b", "file": "../a.c", "arguments": ["cc", "a b"]})";

TEST(Database, ResolvesRelativePaths) {
  const auto commands = commands_in("[" + kEntry + "]");
  ASSERT_EQ(commands.size(), 1);
  EXPECT_EQ(commands[0].directory, "/base/b");
  EXPECT_EQ(commands[0].file, "/base/a.c");
  EXPECT_THAT(commands[0].arguments, ElementsAre("cc", "a b"));
}

TEST(Database, SplitsACommandAsAShellDoesButExpandsNothing) {
  const auto commands = commands_in(R"([{"directory": "/", "file": "a.c",
      "command": "cc  -DA=\\\"x\\\" \"-DB=y z\" '-DC=\\n' \"-DD=\\n\\\\\" -I '' a\\ b $HOME *"}])");
  EXPECT_THAT(commands.at(0).arguments, ElementsAre("cc", "-DA=\"x\"", "-DB=y z", "-DC=\\n",
                                                    "-DD=\\n\\", "-I", "", "a b", "$HOME", "*"));
}

TEST(Database, AcceptsAByteOrderMarkCrLfAndClangsTrailingComma) {
  const std::string text = "\xef\xbb\xbf\r\n[\r\n" + kEntry + ",\r\n" + kEntry + ",\r\n] \r\n";
  EXPECT_TRUE(is_database(text));
  EXPECT_EQ(commands_in(text).size(), 2);
}

TEST(Database, IsNotAContextSensitiveProfile) {
  EXPECT_FALSE(is_database("[main:1 @ f]:10:1\n 1: 10\n"));
  EXPECT_TRUE(is_database("[]"));
}

TEST(Database, NamesTheEntryThatIsWrong) {
  EXPECT_EQ(refusal_of("[" + kEntry + ", 1]"), "in: entry 2: expected an object");
  EXPECT_EQ(refusal_of(R"([{"file": "a.c"}])"),
            R"(in: entry 1: expected a string for "directory", found none)");
  EXPECT_EQ(refusal_of(R"([{"directory": "/", "file": "a.c", "arguments": "cc"}])"),
            R"(in: entry 1: expected a list for "arguments")");
  EXPECT_EQ(refusal_of(R"([{"directory": "/", "file": "a.c", "command": "cc\u0000"}])"),
            R"(in: entry 1: expected text for "command", found a NUL character)");
  EXPECT_EQ(refusal_of(R"([{"directory": "/", "file": "a.c", "command": "cc 'a.c"}])"),
            R"(in: entry 1: expected a closing ' in "command")");
}

TEST(Database, RefusesEveryStump) {
  const std::string text = "[" + kEntry + "," + kEntry + "]";
  for (size_t size = 0; size < text.size(); ++size)
    EXPECT_THAT(refusal_of(text.substr(0, size)), StartsWith("in:1: bad compilation database: "));
}

TEST(Database, RefusesDeepNesting) {
  EXPECT_EQ(refusal_of(std::string(1000000, '[')),
            "in:1: expected compile commands, found JSON nested more than 64 levels deep");
}

}  // namespace
}  // namespace profpipe::testing
