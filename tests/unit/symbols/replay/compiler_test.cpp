#include "symbols/replay/compiler.h"

#include "support.h"

namespace profpipe::testing {
namespace {

using symbols::parse_dependencies;

TEST(Dependencies, FollowContinuedLinesToTheEndOfTheRule) {
  EXPECT_THAT(parse_dependencies("module: a.c \\\n  b.h c:d.h\nb.h:\n"),
              ElementsAre("a.c", "b.h", "c:d.h"));
  EXPECT_THAT(parse_dependencies(""), IsEmpty());
}

TEST(Dependencies, LoseTheEscapesOfMake) {
  EXPECT_THAT(parse_dependencies(R"(module: a\ b.h \#c.h $$d.h e\f.h)"),
              ElementsAre("a b.h", "#c.h", "$d.h", R"(e\f.h)"));
}

}  // namespace
}  // namespace profpipe::testing
