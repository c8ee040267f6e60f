#include "process/line_filter.h"

#include <chrono>
#include <csignal>

#include "support.h"

namespace profpipe::testing {
namespace {

using process::filter_lines;

class LineFilter : public ::testing::Test {
 protected:
  void SetUp() override { std::signal(SIGPIPE, SIG_IGN); }

  static std::string failure_of(const std::string& command) {
    return error_of([&] { filter_lines(command, {"a", "b"}); });
  }
};

TEST_F(LineFilter, ReturnsOneAnswerForEachLine) {
  EXPECT_THAT(filter_lines("tr a-z A-Z", {"a", "", "b c"}), ElementsAre("A", "", "B C"));
  EXPECT_THAT(filter_lines("cat", {}), IsEmpty());
}

TEST_F(LineFilter, AcceptsCrLfAndAMissingLastLineBreak) {
  EXPECT_THAT(filter_lines(R"(printf 'x\r\ny')", {"a", "b"}), ElementsAre("x", "y"));
}

TEST_F(LineFilter, DoesNotDeadlockOnMoreThanAPipeHolds) {
  const std::string line(1000, 'x');
  const std::vector<std::string_view> lines(1000, line);
  for (const char* command : {"cat", "tac"}) {
    EXPECT_TRUE(filter_lines(command, lines) == std::vector<std::string>(1000, line)) << command;
  }
}

TEST_F(LineFilter, RejectsTheWrongNumberOfAnswers) {
  EXPECT_EQ(failure_of("head -1"), "the command 'head -1' answered only 1 of 2 lines");
  EXPECT_EQ(failure_of("sed p"), "the command 'sed p' answered with more than the 2 lines asked");
}

TEST_F(LineFilter, ReportsHowTheCommandFailed) {
  EXPECT_EQ(failure_of("cat; exit 3"), "the command 'cat; exit 3' exited with status 3");
  EXPECT_EQ(failure_of("exit 127"), "the command 'exit 127' could not be started");
  EXPECT_EQ(failure_of("kill -9 $$"), "the command 'kill -9 $$' was killed by signal 9");
}

TEST_F(LineFilter, GivesUpOnASilentCommand) {
  EXPECT_EQ(error_of([] { filter_lines("sleep 60", {"a"}, std::chrono::milliseconds(30)); }),
            "the command 'sleep 60' stopped responding after 0 of 1 line");
}

}  // namespace
}  // namespace profpipe::testing
