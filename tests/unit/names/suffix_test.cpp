#include "names/suffix.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace profpipe::names {
namespace {

TEST(Suffixes, AreToldByTheirShape) {
  for (const char* name :
       {"f", "f.__uniq.12.part.0.cold.llvm.9", "f.llvm.A5310EB9", "f.content.0123abcd4567",
        "f.lto_priv.0", "f.not_invented_yet.3", "f.localalias", "f.argelim.cold.1", "f.85"}) {
    EXPECT_EQ(without_suffixes(name), "f") << name;
  }
  EXPECT_EQ(without_suffixes("a.b.llvm.5"), "a.b");
}

TEST(Suffixes, LeaveOtherFunctionsApart) {
  for (const char* name :
       {"f.omp_outlined", "f._omp_fn", "f.resume", "f.avx2", "f.avx", "f.default", "f.arch_haswell",
        "main.init", "main.f.func1", ".cold", "f."}) {
    EXPECT_EQ(without_suffixes(name), name);
    EXPECT_EQ(without_suffixes(std::string(name) + ".1.llvm.2"), name);
  }
  EXPECT_EQ(without_suffixes("main.run"), "main.run");
  EXPECT_EQ(without_suffixes("f.A"), "f.A");
}

TEST(Suffixes, OfNamesakesStayInAProfile) {
  EXPECT_EQ(profile_name("f.__uniq.12.part.0.llvm.9"), "f.__uniq.12");
  EXPECT_EQ(profile_name("f.3.cold.1"), "f.3");
  EXPECT_EQ(profile_name("f.omp_outlined.3"), "f.omp_outlined.3");
  EXPECT_EQ(profile_name("f.isra.0"), "f");
}

TEST(Suffixes, StemsEndAtAnotherFunction) {
  std::vector<std::string_view> stems;
  for_each_stem("f.omp_outlined.novel.llvm.7", [&](std::string_view s) { stems.push_back(s); });
  EXPECT_THAT(stems, ::testing::ElementsAre("f.omp_outlined.novel.llvm", "f.omp_outlined.novel",
                                            "f.omp_outlined"));
}

TEST(Suffix, OnlyThePartsOfACoroutineBelongToAnotherFunction) {
  for (const std::string_view name : {"_Z1fv.resume", "_Z1fv.destroy.llvm.7"})
    EXPECT_EQ(names::whole_function(name), "_Z1fv");
  for (const std::string_view name :
       {"f.omp_outlined", "_Z1fv.avx2.0", "task.resume", "_Z1fv.cold"}) {
    EXPECT_EQ(names::whole_function(name), name);
    EXPECT_FALSE(names::is_looked_up(name));
  }
  EXPECT_TRUE(names::is_looked_up("f.__uniq.12"));
}

}  // namespace
}  // namespace profpipe::names
