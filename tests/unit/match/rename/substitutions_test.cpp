#include "match/rename/substitutions.h"

#include <set>
#include <string>

#include "support.h"

namespace profpipe::testing {
namespace {

class Substitutions : public ::testing::Test {
 protected:
  match::TokenizedName tokenize(std::string_view name) {
    return tokenizer_.tokenize(pool_.intern(name).name);
  }

  void observe(std::string_view from, std::string_view to) {
    rules_.observe(tokenize(from), tokenize(to));
  }

  bool update_rules() { return rules_.update_rules(); }

  /// Expects the rules to turn `from` into `to`, and returns those that applied.
  std::set<std::string> rewrite(std::string_view from, std::string_view to) {
    std::set<std::string> used;
    const match::TokenizedName result = rules_.apply(tokenize(from), tokenizer_, &used);
    EXPECT_EQ(tokenizer_.spell(result.name), tokenizer_.spell(tokenize(to).name));
    EXPECT_EQ(tokenizer_.spell(result.signature), tokenizer_.spell(tokenize(to).signature));
    return used;
  }

 private:
  names::Pool pool_;
  match::NameTokenizer tokenizer_{pool_};
  match::Substitutions rules_;
};

TEST_F(Substitutions, OnePairTeachesARenamedNamespace) {
  observe("_ZN2v91aEv", "_ZN3v111aEv");
  EXPECT_TRUE(update_rules());
  EXPECT_FALSE(update_rules());
  EXPECT_THAT(rewrite("_Z1fN2v91TE", "_Z1fN3v111TE"), ElementsAre("v9 -> v11"));
  EXPECT_THAT(rewrite("_ZN2v81bEv", "_ZN2v81bEv"), IsEmpty());
}

TEST_F(Substitutions, ARuleIsWithdrawnWhenItLosesItsMajority) {
  observe("_ZN2v91aEv", "_ZN3v111aEv");
  update_rules();
  observe("_ZN2v91bEv", "_ZN2v91bEv");
  EXPECT_TRUE(update_rules());
  EXPECT_THAT(rewrite("_ZN2v91cEv", "_ZN2v91cEv"), IsEmpty());
}

TEST_F(Substitutions, AChangeInSignaturesNeedsTwoPairs) {
  observe("_Z1ai", "_Z1al");
  EXPECT_FALSE(update_rules());
  observe("_Z1bi", "_Z1bl");
  EXPECT_TRUE(update_rules());
  EXPECT_THAT(rewrite("_Z1ci", "_Z1cl"), ElementsAre("int -> long"));
}

TEST_F(Substitutions, ATemplateGainsAnArgument) {
  observe("_ZN1VIiE1aEv", "_ZN1VIi1AE1aEv");
  update_rules();
  EXPECT_THAT(rewrite("_ZN1VIdE1bEv", "_ZN1VId1AE1bEv"), ElementsAre("V<...> -> V<..., A>"));
}

TEST_F(Substitutions, AdjacentChangesBecomeSeparateRules) {
  observe("_ZN2v93Old1aEv", "_ZN3v113New1aEv");
  update_rules();
  EXPECT_THAT(rewrite("_ZN2v91bEv", "_ZN3v111bEv"), ElementsAre("v9 -> v11"));
  EXPECT_THAT(rewrite("_ZN3Old1bEv", "_ZN3New1bEv"), ElementsAre("Old -> New"));
}

}  // namespace
}  // namespace profpipe::testing
