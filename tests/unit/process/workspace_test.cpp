#include "process/workspace.h"

#include "support.h"

namespace profpipe::testing {
namespace {

namespace fs = std::filesystem;
using process::Outcome;
using process::Workspace;

Outcome run_script(Workspace& workspace, const std::string& script) {
  return workspace.run({"/usr", {"/bin/sh", "-c", script}, {"WORD=a b"}});
}

TEST(Workspace, RunsACommandInItsDirectoryAndEnvironment) {
  Workspace workspace;
  const Outcome outcome = run_script(workspace, "cat; pwd -P; echo $WORD >&2");
  EXPECT_EQ(outcome.failure, "");
  EXPECT_EQ(outcome.output, "/usr\na b\n");
}

TEST(Workspace, SaysHowACommandFailed) {
  Workspace workspace;
  EXPECT_EQ(run_script(workspace, "exit 3").failure, "exited with status 3");
  EXPECT_EQ(run_script(workspace, "kill -9 $$").failure, "was killed by signal 9");
  EXPECT_EQ(workspace.run({"/missing", {"/bin/sh"}}).failure,
            "could not be started in /missing: No such file or directory");
}

TEST(Workspace, RemovesTheTemporaryFilesOfItsCommandsAndThenItself) {
  fs::path path;
  {
    Workspace workspace;
    path = workspace.path();
    EXPECT_THAT(run_script(workspace, "mktemp").output, StartsWith(path));
    EXPECT_TRUE(fs::is_empty(path));
  }
  EXPECT_FALSE(fs::exists(path));
}

}  // namespace
}  // namespace profpipe::testing
