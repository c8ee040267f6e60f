#include "sample/support.h"
#include "support/parallel.h"

namespace profpipe::testing {
namespace {

using sample::OnConflict;

class EachKind : public ::testing::TestWithParam<sample::Flags> {
 protected:
  std::mt19937 random{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Profiles, EachKind,
                         ::testing::Values(0, sample::kProbes, sample::kContexts,
                                           sample::kContexts | sample::kProbes));

TEST_P(EachKind, EveryFormatGivesTheProfileBack) {
  for (int round = 0; round < 40; ++round) {
    Merged original({random_profile(random, GetParam())});
    sample::Options options;
    options.compress = round % 2 == 0;
    options.split_layout = round % 3 == 0 && (GetParam() & sample::kContexts) == 0;
    for (const std::string& bytes :
         {original.text(), original.extbinary(options), original.stream()}) {
      ASSERT_EQ(Merged({bytes}).stream(), original.stream());
    }
  }
}

TEST_P(EachKind, OrderGroupingAndThreadsChangeNothing) {
  for (int round = 0; round < 25; ++round) {
    std::vector<std::string> inputs(6);
    for (std::string& text : inputs) text = random_profile(random, GetParam(), 3);
    Merged whole(inputs);

    std::ranges::shuffle(inputs, random);
    ASSERT_EQ(Merged(inputs).stream(), whole.stream());
    ASSERT_EQ(Merged(inputs).text(), whole.text());
    const auto middle = inputs.begin() + 1 + round % 5;
    ASSERT_EQ(
        Merged({Merged({inputs.begin(), middle}).stream(), Merged({middle, inputs.end()}).stream()})
            .stream(),
        whole.stream());

    Merged threaded;
    for_each_index(inputs.size(), 3, [&](size_t i, unsigned) {
      names::Interner interner(threaded.pool);
      io::Input in = input(inputs[i]);
      threaded.add(in, interner);
    });
    threaded.finish(3);
    ASSERT_EQ(threaded.stream(), whole.stream());
  }
}

TEST(Accumulator, AttributesAreUnited) {
  EXPECT_EQ(Merged({"f:1:1\n", "f:1:1\n !Attributes: 1\n", "f:1:1\n !Attributes: 4\n"}).text(),
            "f:3:3\n !Attributes: 5\n");
}

std::string with_inlinee(int samples, int checksum) {
  return concat("f:", samples, ":0\n 1: g:", samples, "\n  1: ", samples,
                "\n  !CFGChecksum: ", checksum, "\n !CFGChecksum: 1\n");
}

std::string settled(const std::vector<std::string>& inputs, OnConflict rule) {
  Merged merged(inputs);
  merged.policy.on_conflict = rule;
  return merged.text();
}

TEST(Conflicts, AnInlineeIsSetAsideWhileItsCallerGrows) {
  const std::vector inputs = {with_inlinee(4, 8), with_inlinee(3, 7), with_inlinee(3, 7)};
  EXPECT_EQ(settled(inputs, OnConflict::kHeaviest),
            "f:10:0\n 1: g:6\n  1: 6\n  !CFGChecksum: 7\n !CFGChecksum: 1\n");
  EXPECT_EQ(settled(inputs, OnConflict::kFirst),
            "f:10:0\n 1: g:4\n  1: 4\n  !CFGChecksum: 8\n !CFGChecksum: 1\n");
  EXPECT_EQ(error_of([&] { settled(inputs, OnConflict::kFail); }),
            "1 checksum conflict, with 4 samples at stake");
}

TEST(Conflicts, UnderLlvmsRuleAFirstChecksumOfZeroAdoptsTheNext) {
  EXPECT_EQ(settled({with_inlinee(4, 0), with_inlinee(3, 7)}, OnConflict::kFirst),
            with_inlinee(7, 7));
  EXPECT_THAT(settled({with_inlinee(3, 7), with_inlinee(4, 0)}, OnConflict::kFirst),
              HasSubstr("g:3\n"));
}

TEST(Conflicts, ARepeatedHeaderWithAnotherChecksumIsNotAdded) {
  EXPECT_EQ(normal_text("f:1:1\n !CFGChecksum: 1\nf:2:1\n !CFGChecksum: 2\n"),
            "f:2:1\n !CFGChecksum: 2\n");
}

TEST(Records, AreCheckedFieldByField) {
  const auto error = [](const std::string& fields) {
    return read_error(R"({"kind":"sample",)" + fields + "}");
  };
  EXPECT_EQ(error(R"("total":1)"), "in:1: expected the field \"function\", found none");
  EXPECT_EQ(error(R"("function":"f","total":1,"lines":[{"offset":65536,"count":1}])"),
            "in:1: expected a number up to 65535 in \"offset\", found 65536");
  EXPECT_EQ(
      error(
          R"("function":"f","total":1,"inlinees":[{"parent":0,"offset":1,"function":"g","total":1}])"),
      "in:1: expected -1 in \"parent\", found 0");
}

}  // namespace
}  // namespace profpipe::testing
