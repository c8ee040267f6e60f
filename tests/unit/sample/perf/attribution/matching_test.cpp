#include "sample/perf/attribution/matching.h"

#include <gtest/gtest.h>

namespace profpipe::sample::perf {
namespace {

const Binary::Identity kApp{.name = "out/app", .file_names = {"app"}, .build_id = "abcd"};

TEST(MatchBinary, BuildIdsDecideWhereBothAreKnown) {
  EXPECT_EQ(match({"/srv/renamed", "abcd"}, kApp), Match::kByBuildId);
  EXPECT_EQ(match({"/srv/renamed", "abcd" + std::string(36, '0')}, kApp), Match::kByBuildId);
  EXPECT_EQ(match({"/srv/app", "abce"}, kApp), Match::kOtherBuild);
  EXPECT_EQ(match({"/srv/other", "abce"}, kApp), Match::kNone);
}

TEST(MatchBinary, OtherwiseNamesDo) {
  EXPECT_EQ(match({"/srv/app"}, kApp), Match::kByName);
  EXPECT_EQ(match({"/srv/app (deleted)"}, kApp), Match::kByName);
  EXPECT_EQ(match({"/srv/snapp"}, kApp), Match::kNone);
  EXPECT_EQ(match({"[kernel.kallsyms]"}, kApp), Match::kNone);
  EXPECT_EQ(match({"[kernel.kallsyms]"}, {.name = "", .file_names = {"vmlinux-6.1"}}),
            Match::kByName);
}

TEST(MatchBinary, WithoutMappingsOnlyAFixedAddressCanBeLocated) {
  const MappedFile unmapped{.path = "/srv/app", .base = MappedFile::Base::kNone};
  Binary::Identity fixed = kApp;
  fixed.has_fixed_address = true;
  EXPECT_EQ(match(unmapped, kApp), Match::kNone);
  EXPECT_EQ(match(unmapped, fixed), Match::kByName);
}

}  // namespace
}  // namespace profpipe::sample::perf
