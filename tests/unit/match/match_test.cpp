#include "match/match.h"

#include <fstream>

#include "sample/support.h"

namespace profpipe::testing {
namespace {

/// A symbol record. A site is "OFFSET", or "OFFSET CALLEE".
std::string symbol(const std::string& name, const std::vector<std::string>& sites = {}) {
  std::string list;
  for (const std::string& site : sites) {
    const size_t space = site.find(' ');
    list += concat(list.empty() ? "" : ",", R"({"offset":)", site.substr(0, space),
                   space == std::string::npos
                       ? ""
                       : concat(R"(,"calls":[{"function":")", site.substr(space + 1), "\"}]"),
                   "}");
  }
  return concat(R"({"kind":"symbol","function":")", name, R"(","locations":[)", list, "]}\n");
}

struct Repair {
  Repair(const std::string& profile, const std::string& symbols, sample::Flags flags = 0) {
    const std::string stem = concat(::testing::TempDir(), "profpipe-match-", getpid());
    match::Options options;
    options.inputs = {stem + ".in"};
    options.symbols = {stem + ".symbols"};
    options.report = stem + ".report";
    Merged stale({profile});
    stale.profile.change_flags(flags);
    std::ofstream(options.inputs[0]) << stale.stream();
    std::ofstream(options.symbols[0]) << symbols;
    const auto ignore = [](const std::string&) {};
    text = normal_text(
        written([&](stream::Writer& writer) { match::run(options, writer, ignore, ignore); }));
    report = io::Input(options.report).read_all();
    for (const std::string& path : {options.inputs[0], options.symbols[0], options.report})
      std::remove(path.c_str());
  }

  std::string text;
  std::string report;
};

using Names = std::vector<std::string>;

/// What each old name becomes, going by names alone.
Names renamed(const Names& old_names, const Names& new_names) {
  std::string profile;
  std::string symbols;
  for (size_t i = 0; i < old_names.size(); ++i)
    profile += concat(old_names[i], ":", old_names.size() - i, ":0\n");
  for (const std::string& name : new_names) symbols += name + "\n";
  std::istringstream lines(Repair(profile, symbols).text);
  Names result;
  for (std::string line; std::getline(lines, line);)
    result.push_back(line.substr(0, line.find(':')));
  return result;
}

TEST(Pairing, SuffixesGiveWayToTheNameThatTheLoaderLooksUp) {
  EXPECT_EQ(renamed({"f.llvm.1", "g.__uniq.1", "h"}, {"f.llvm.2", "g.__uniq.2.llvm.3", "h.llvm.4"}),
            Names({"f", "g.__uniq.2", "h"}));
}

TEST(Pairing, AFragmentDoesNotStandInItsFunctionsWay) {
  EXPECT_EQ(renamed({"f.llvm.1", "f.cold"}, {"f"}), Names({"f", "f.cold"}));
}

TEST(Pairing, TheTargetsOfAnIndirectCallAreNotMissingCallees) {
  const std::string profile =
      "main:9:1\n 1: 9 invoke:9\ninvoke:90:9\n 1: 9 find:9\n 2: 9 a:3 b:3 c:3\n";
  const std::string build =
      symbol("main", {"1 dispatch"}) + symbol("a") + symbol("b") + symbol("c") +
      R"({"kind":"symbol","function":"dispatch","locations":[)"
      R"({"offset":1,"calls":[{"function":"find"}]},{"offset":2,"indirect":true}]})"
      "\n";
  EXPECT_THAT(Repair(profile, build).report,
              HasSubstr(R"("callees":1,"kept_callees":1,"rare_callees":0.5)"));
}

TEST(Pairing, AChangedSignatureNeedsNoCaller) {
  EXPECT_EQ(renamed({"_Z4stepi"}, {"_Z4stepl"}), Names({"_Z4stepl"}));
}

TEST(Pairing, ATieIsReportedAndLeftAlone) {
  const Repair repair("_Z4stepi:1:1\n", "_Z4stepl\n_Z4stepd\n");
  EXPECT_EQ(repair.text, "_Z4stepi:1:1\n");
  EXPECT_THAT(repair.report, ::testing::AllOf(StartsWith(R"({"kind":"ambiguous")"),
                                              HasSubstr("_Z4stepl"), HasSubstr("_Z4stepd")));
  EXPECT_EQ(renamed({"_Z4stepi", "_Z4stepd"}, {"_Z4stepl"}), Names({"_Z4stepi", "_Z4stepd"}));
}

TEST(Pairing, TemplateInstancesNeverCross) {
  EXPECT_EQ(renamed({"_Z4pickIiEvT_", "_Z4pickIdEvT_"}, {"_Z4pickIdEvT_i", "_Z4pickIiEvT_i"}),
            Names({"_Z4pickIiEvT_i", "_Z4pickIdEvT_i"}));
  // Not even when the callers have swapped them.
  const Repair repair(
      "x:9:0\n 1: 1 _ZN1a1fIiEEvv:1\ny:8:0\n 1: 1 _ZN1a1fIdEEvv:1\n_ZN1a1fIiEEvv:7:0\n",
      symbol("x", {"1 _ZN1b1fIdEEvv"}) + symbol("y", {"1 _ZN1b1fIiEEvv"}));
  EXPECT_THAT(repair.text, HasSubstr("_ZN1b1fIiEEvv:7:0"));
}

TEST(Pairing, TheBaseNamePairsWhatTemplateArgumentsLeave) {
  EXPECT_EQ(renamed({"_ZN1a1fIiEEvv", "_ZN1a1fIdEEvv"}, {"_ZN1b1fIfEEvv", "_ZN1b1fIiEEvv"}),
            Names({"_ZN1b1fIiEEvv", "_ZN1b1fIfEEvv"}));
}

TEST(Pairing, ANameThatIsStillThereIsNotTaken) {
  EXPECT_EQ(renamed({"_ZN1a1fEv", "_ZN1b1fEv", "elsewhere"}, {"_ZN1b1fEv"}),
            Names({"_ZN1a1fEv", "_ZN1b1fEv", "elsewhere"}));
}

TEST(Pairing, AnInlineeThatNmCannotSeeIsNotGivenToAnOverload) {
  const std::string profile = "main:9:1\n 1: _Z3puti:9\n  1: 9\n";
  EXPECT_EQ(Repair(profile, "0000000000401000 T main\n0000000000402000 T _Z3putPKc\n").text,
            profile);
  EXPECT_THAT(Repair(profile, "main\n_Z3putPKc\n").text, HasSubstr("_Z3putPKc"));
}

TEST(Pairing, LearnsSubstitutions) {
  EXPECT_EQ(renamed({"_ZN2v91aEv", "_ZN2v91bEv"}, {"_ZN3v111aEv", "_ZN3v111bEv", "_ZN3v121bEv"}),
            Names({"_ZN3v111aEv", "_ZN3v111bEv"}));
  EXPECT_EQ(renamed({"_ZN1VIiE1aEv", "_ZN1VIdE1bEv"},
                    {"_ZN1VIi1AE1aEv", "_ZN1VId1BE1bEv", "_ZN1VId1AE1bEv"}),
            Names({"_ZN1VIi1AE1aEv", "_ZN1VId1AE1bEv"}));
}

TEST(Pairing, RustNamesOutliveTheirHashes) {
  EXPECT_EQ(renamed({"_RNvCs1_3app4step", "_ZN3app3run17h0000000000000000E"},
                    {"_RNvCs2_3app4step", "_ZN3app3run17h1111111111111111E"}),
            Names({"_RNvCs2_3app4step", "_ZN3app3run17h1111111111111111E"}));
}

TEST(Pairing, ThousandsMayShareABaseName) {
  Names old_names;
  Names new_names;
  for (int i = 1000; i < 3000; ++i) {
    old_names.push_back(concat("_ZN1a5C", i, "3getEv"));
    new_names.push_back(concat("_ZN1b1c5C", i, "3getEi"));
  }
  EXPECT_TRUE(renamed(old_names, new_names) == new_names);
}

const std::string kLoader =
    "main:9:1\n 1: 1 _Z4loadi:1\n_Z4loadi:4:1\n 1: 2 open:2\n 2: 2 read:2\n";
const std::string kFetcher =
    symbol("main", {"1 _Z5fetchi"}) + symbol("_Z5fetchi", {"1 open", "2 read"});

TEST(Pairing, CallsFindARenameWithNoNameInCommon) {
  EXPECT_THAT(Repair(kLoader, kFetcher).report,
              HasSubstr(R"("to":"_Z5fetchi","tier":"structure")"));
  EXPECT_THAT(
      Repair(kLoader, symbol("main", {"1 _Z5fetchi"}) + symbol("_Z5fetchi", {"7 x", "20 y"}))
          .report,
      HasSubstr("unmatched"));
}

TEST(Pairing, TheNameBeatsTheCallGraphWhoseCandidateIsReported) {
  const Repair repair(kLoader, kFetcher + symbol("_Z4loadl"));
  EXPECT_THAT(repair.report, HasSubstr(R"("to":"_Z4loadl","tier":"signature")"));
  EXPECT_THAT(repair.report, HasSubstr(R"("rivals":[{"function":"_Z5fetchi","tier":"structure")"));
  EXPECT_THAT(repair.text, ::testing::Not(HasSubstr("fetch")));
}

TEST(Pairing, FoldsFunctionsWhoseCallersNowCallOne) {
  EXPECT_THAT(Repair("main:90:1\n 1: 1 _Z1fi:1\n 2: 1 _Z1fl:1\n_Z1fi:4:1\n_Z1fl:5:1\n",
                     symbol("main", {"1 _Z1fl", "2 _Z1fl"}))
                  .text,
              ::testing::EndsWith("\n_Z1fl:9:2\n"));
}

TEST(Pairing, RustsCopiesOfAGenericFunctionKeepTheirCrates) {
  // The last name ends in a reference to the crate that defines the function.
  const Names after = {"_RINvCs9z_4util3mixmECs8y_5alpha", "_RINvCs9z_4util3mixmECs7x_4beta",
                       "_RINvCs9z_4util3mixmEB2_"};
  EXPECT_EQ(renamed({"_RINvCs1a_4util3mixmECs2b_5alpha", "_RINvCs1a_4util3mixmECs3c_4beta",
                     "_RINvCs1a_4util3mixmEB2_"},
                    after),
            after);
}

TEST(Pairing, LearnsAPrefixFromSeveralNamesButNotFromOne) {
  const Names bare = {"_Z1av", "_Z1bv", "open"};
  const Names prefixed = {"__dl__Z1av", "__dl__Z1bv", "__dl_open"};
  EXPECT_EQ(renamed(prefixed, bare), bare);
  EXPECT_EQ(renamed(bare, prefixed), prefixed);
  EXPECT_EQ(renamed({"file_open"}, bare), Names({"file_open"}));
  const Names module = {"list_new", "list_free", "list_add"};
  EXPECT_EQ(renamed(module, {"tree_new", "tree_free", "tree_add"}), module);
}

TEST(Pairing, AnotherInstanceOrClassNeedsACaller) {
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>("_ZN1VI1AE4pushEv", "_ZN1VI1BE4pushEv"),
        {"_ZN3Net5closeEv", "_ZN4File5closeEi"}}) {
    const std::string callee = from + ":9:1\n 1: 9\n";
    EXPECT_EQ(Repair(callee, symbol(to, {"1"})).text, callee);
    EXPECT_THAT(Repair(callee + "main:1:1\n 1: 1 " + from + ":1\n",
                       symbol(to, {"1"}) + symbol("main", {"1 " + to}))
                    .text,
                StartsWith(to));
  }
}

TEST(Pairing, ASplitIsFollowedDownAChainOfCalls) {
  const Repair repair(
      "main:4:1\n 1: 3 _Z3getIiEvv:3\n 2: 1 _Z3getIiEvv:1\n_Z3getIiEvv:40:4\n 1: 40 "
      "_Z4findIiEvv:40\n_Z4findIiEvv:80:40\n 1: 80\n",
      symbol("main", {"1 _Z3getIcEvv", "2 _Z3getIdEvv"}) +
          symbol("_Z3getIcEvv", {"1 _Z4findIcEvv"}) + symbol("_Z3getIdEvv", {"1 _Z4findIdEvv"}) +
          symbol("_Z4findIcEvv", {"1"}) + symbol("_Z4findIdEvv", {"1"}));
  EXPECT_THAT(repair.text,
              ::testing::AllOf(HasSubstr("_Z4findIcEvv:60:30\n"), HasSubstr("_Z4findIdEvv:20:10\n"),
                               HasSubstr("_Z3getIdEvv:10:1\n 1: 10 _Z4findIdEvv:10\n")));
}

TEST(Pairing, ACallThroughAPointerIsNoEvidenceAgainstARename) {
  const std::string caller =
      R"({"kind":"symbol","function":"main","locations":[{"offset":1,"indirect":true}]})"
      "\n";
  const Repair repair(kLoader, caller + symbol("_Z5fetchi", {"1 open", "2 read"}));
  EXPECT_THAT(repair.report, HasSubstr(R"("to":"_Z5fetchi")"));
  EXPECT_THAT(repair.report, ::testing::Not(HasSubstr(R"("callers")")));
}

TEST(Rewriting, AnInlineeOnLineZeroStaysThereWhenItsCallerChanges) {
  const std::string build =
      symbol("f", {"3 a", "7 g", "9 g"}).insert(1, R"("line":50,)") + symbol("g", {"1"});
  EXPECT_EQ(Repair("f:99:1\n 1: 9 a:9\n 65496: g:90\n  1: 90\n", build).text,
            "f:99:1\n 3: 9 a:9\n 65486: g:90\n  1: 90\n");
}

TEST(Rewriting, TheCallsOnLineZeroAreSharedAmongTheirSites) {
  const std::string build =
      R"({"kind":"symbol","function":"f","line":50,"blocks":[{"parent":-1},{"parent":0,"percent":50},)"
      R"({"parent":0,"percent":50}],"locations":[{"offset":3,"block":0,"calls":[{"function":"a"}]},)"
      R"({"offset":7,"block":1,"calls":[{"function":"g"}]},)"
      R"({"offset":9,"block":2,"calls":[{"function":"g"}]}]})"
      "\n";
  EXPECT_EQ(Repair("f:999:1\n 1: 900 a:900\n 65496: 40 g:40\n", build).text,
            "f:999:1\n 3: 900 a:900\n 7: 20\n 9: 20\n 65486: 40 g:40\n");
}

TEST(Rewriting, InALargeFunctionAMovedLineCannotHeatItsBlock) {
  std::string profile = "f:9999:1\n 1: 9 a:9\n";
  std::string sites = R"({"offset":1,"block":0},{"offset":3,"block":0,"calls":[{"function":"a"}]})";
  for (int line = 2; line < 80; ++line) {
    profile += concat(" ", line, ": ", line == 40 ? 900 : 9,
                      line % 3 == 0 ? concat(" g", line, ":9") : "", "\n");
    sites += concat(R"(,{"offset":)", line + 2, R"(,"block":0)",
                    line % 3 == 0 ? concat(R"(,"calls":[{"function":"g)", line, "\"}]") : "", "}");
  }
  const Repair repair(
      profile, concat(R"({"kind":"symbol","function":"f","blocks":[{"parent":-1}],"locations":[)",
                      sites, "]}\n"));
  EXPECT_THAT(repair.text, HasSubstr(" 41: 9 g39:9\n 43: 9\n"));
}

TEST(Rewriting, CommentsAtTheTopShiftTheBodyAndInventNothing) {
  const std::string build =
      R"({"kind":"symbol","function":"f","blocks":[{"parent":-1},{"parent":0,"percent":50}],"locations":[)"
      R"({"offset":4,"block":0},{"offset":5,"block":1},{"offset":7,"block":0}]})"
      "\n";
  EXPECT_EQ(Repair("f:190:100\n 1: 100\n 4: 90\n", build).text, "f:190:100\n 4: 100\n 7: 90\n");
}

TEST(Rewriting, LineZeroFollowsTheFirstLineOfItsFunction) {
  // The second function has real code above its first line too, from an included file.
  for (const Names& sites : {Names{"1", "5 g"}, Names{"1", "5 g", "64800"}}) {
    EXPECT_EQ(
        Repair("f:99:1\n 1: 9\n 64997: 90 g:90\n", symbol("f", sites).insert(1, R"("line":773,)"))
            .text,
        "f:99:1\n 1: 9\n 64763: 90 g:90\n");
  }
}

TEST(Rewriting, TheInlineesOfADeletedFunctionOutliveIt) {
  const std::string profile = "gone:50:1\n 1: g:50\n  1: 50\nmain:2:1\n 1: 1\n 2: 1 gone:1\n";
  EXPECT_THAT(Repair(profile, symbol("main", {"1"}) + symbol("g", {"1"})).text,
              StartsWith("g:50:50\n"));
  EXPECT_EQ(Repair(profile, symbol("g", {"1"})).text, profile);
}

TEST(Rewriting, RenamesReachContextsAndVtables) {
  EXPECT_EQ(Repair("[_ZN1a1fEv:1 @ _ZN1a1gEv]:5:1\n 1: 5\n 1: vtables _ZTVN1a1CE:5\n",
                   symbol("_ZN1b1fEv", {"3 _ZN1b1gEv"}) +
                       R"({"kind":"vtable-symbol","function":"_ZTVN1b1CE"})")
                .text,
            "[_ZN1b1fEv:3 @ _ZN1b1gEv]:5:1\n 1: 5\n 1: vtables _ZTVN1b1CE:5 \n");
}

TEST(Rewriting, LinesFollowTheCallsAroundThemAndWrap) {
  EXPECT_EQ(Repair("f:9:1\n 1: 3\n 2: 4 b:4\n 3: 5\n 65533: 1 a:1\n 65534: 2\n",
                   symbol("f", {"65535 a", "0", "5", "6 b", "7"}))
                .text,
            "f:9:1\n 0: 2\n 5: 3\n 6: 4 b:4\n 7: 5\n 65535: 1 a:1\n");
}

TEST(Rewriting, FlowSensitiveBitsAreCarriedAlong) {
  EXPECT_EQ(Repair("f:9:1\n 1: 1 a:1\n 1.256: 2 a:2\n 2.4096: 3\n", symbol("f", {"4 a", "5"}),
                   sample::kFlowSensitive)
                .text,
            "f:9:1\n 4: 1 a:1\n 4.256: 2 a:2\n 5.4096: 3\n");
}

const std::string kInlined = "f:30:1\n 1: 10\n 2: g:20\n  1: 5\n  2: h:15\n   1: 15\n";

TEST(Rewriting, AnInlineeWithoutACallGoesToTheTopLevel) {
  EXPECT_EQ(Repair(kInlined, symbol("f", {"1"}) + symbol("g", {"1", "2 h"})).text,
            "g:20:5\n 1: 5\n 2: h:15\n  1: 15\nf:10:1\n 1: 10\n");
}

TEST(Rewriting, ADeletedCallIsNoticedAlthoughNothingElseMoved) {
  const std::string lines = " 1: 1\n 2: 1\n 3: 1\n 4: 1\n 5: 1\n 6: 1\n 7: 1\n";
  EXPECT_EQ(Repair("f:57:1\n" + lines + " 8: g:50\n  1: 50\n",
                   symbol("f", {"1", "2", "3", "4", "5", "6", "7"}) + symbol("g", {"1"}))
                .text,
            "g:50:50\n 1: 50\nf:7:1\n" + lines);
}

TEST(Rewriting, AnInlineeFollowsItsCallUpToTheCaller) {
  EXPECT_EQ(Repair(kInlined, symbol("f", {"1", "2 g", "3 h"}) + symbol("g", {"1"})).text,
            "f:30:1\n 1: 10\n 2: g:5\n  1: 5\n 3: h:15\n  1: 15\n");
}

TEST(Rewriting, TheInlineesOfARemovedWrapperTakeItsPlace) {
  EXPECT_THAT(Repair(kInlined, symbol("f", {"1", "2 h"})).text, HasSubstr("\n 2: h:15\n  1: 15\n"));
}

TEST(Rewriting, DiscriminatorsShiftInRunsBehindACall) {
  const auto at = [](int discriminator) { return concat(R"(1,"discriminator":)", discriminator); };
  Names sites = {at(2) + " h", at(3) + " g"};
  for (int discriminator = 4; discriminator <= 7; ++discriminator)
    sites.push_back(at(discriminator));
  EXPECT_THAT(Repair("f:99:1\n 1.1: 1 g:1\n 1.3: 30\n 1.5: 50\n", symbol("f", sites)).text,
              HasSubstr(" 1.3: 1 g:1\n 1.5: 30\n 1.7: 50\n"));
}

TEST(Rewriting, NoGuessInlinesAFunctionIntoItself) {
  const std::string recursive =
      R"({"kind":"symbol","function":"f","blocks":[{"parent":-1}],"locations":[{"offset":5,"block":0,)"
      R"("calls":[{"function":"g"}]},{"offset":6,"block":0,"calls":[{"function":"f"}]}]})"
      "\n";
  EXPECT_EQ(Repair("f:99:9\n 1: 9 g:9\n", recursive).text, "f:99:9\n 5: 9 g:9\n 6: 9\n");
}

TEST(Rewriting, AHotInlineeDoesNotMoveIntoAFunctionThatWasCold) {
  const std::string hot = "f:9000:1000\n 1: 1000\n 2: g:8000\n  1: 1000\n";
  const std::string build =
      symbol("f", {"1", "5 grow"}) + symbol("grow", {"1 g"}) + symbol("g", {"1"});
  EXPECT_THAT(Repair(hot, build).text, HasSubstr(" 5: grow:8000\n  1: g:8000\n"));
  EXPECT_THAT(Repair(hot + "grow:2:2\n 1: 2 g:2\n", build).text, StartsWith("g:8000:1000\n"));
}

TEST(Rewriting, OfTwoEqualCallsTheNearerIsTaken) {
  EXPECT_EQ(Repair("f:9:1\n 1000: 9 g:9\n", symbol("f", {"100 g", "800 g", "2000 g"})).text,
            "f:9:1\n 800: 9 g:9\n");
}

/// `f` now calls `helper` too, which has these lines in a loop.
std::string with_new_call(int lines) {
  std::string loop;
  for (int line = 2; line < 2 + lines; ++line)
    loop += concat(R"(,{"block":1,"offset":)", line, "}");
  return R"({"kind":"symbol","function":"f","blocks":[{"parent":-1}],"locations":[{"offset":5,)"
         R"("block":0,"calls":[{"function":"g"}]},{"offset":6,"block":0,"calls":[{"function":"helper"}]}]})"
         "\n"
         R"({"kind":"symbol","function":"helper","blocks":[{"parent":-1},{"parent":0,"loop":true}],)"
         R"("locations":[{"offset":1,"block":0})" +
         loop + "]}\n";
}

TEST(Rewriting, ANewCallDoesNotRepeatTheLongLoopsOfAnOldFunction) {
  EXPECT_THAT(Repair("f:9000:10\n 1: g:9000\n  1: 10\n  2: 8990\n"
                     "other:501:1\n 1: helper:501\n  1: 1\n  2: 500\n",
                     with_new_call(1) + symbol("other", {"1 helper"}))
                  .text,
              HasSubstr(" 6: helper:60\n  1: 10\n  2: 50\n"));
}

TEST(Rewriting, GuessesStayWithinTwiceWhatWasMeasured) {
  // 700 entries and nine lines of 3,500 would be 32,200.
  EXPECT_THAT(Repair("f:3000:1000\n 1: 1000 g:1000\n", with_new_call(9)).text,
              HasSubstr(" 6: helper:1996\n  1: 43\n  2: 217\n"));
}

TEST(Rewriting, ANewBranchThatCallsWhatNeverRanStaysCold) {
  const std::string build =
      R"({"kind":"symbol","function":"f","blocks":[{"parent":-1},{"parent":0,"percent":50}],)"
      R"("locations":[{"offset":2,"block":1,"calls":[{"function":"complain"}]},)"
      R"({"offset":5,"block":0,"calls":[{"function":"g"}]}]})"
      "\n";
  const std::string stale = "f:9000:1000\n 1: 1000 g:1000\n";
  EXPECT_THAT(Repair(stale, build).text, HasSubstr(" 2: 6\n"));
  EXPECT_THAT(Repair(stale + "complain:0:0\n", build).text,
              StartsWith("f:9000:1000\n 5: 1000 g:1000\nc"));
}

TEST(Rewriting, TheLineZeroOfAFunctionThatMovedLandsOnNoCode) {
  EXPECT_EQ(Repair("f:99:1\n 1: 1 g:1\n 65400: 90\n", symbol("f", {"2", "5 g"})).text,
            "f:99:1\n 5: 1 g:1\n 65404: 90\n");
}

TEST(Rewriting, AConditionalTailCallIsNoChange) {
  const std::string profile = "f:60:10\n 0: 10\n 1: 30 g:10\n 2: 20\n 3: 0\n";
  EXPECT_EQ(Repair(profile, symbol("f", {"0", "1", "2", "3 g"})).text, profile);
}

TEST(Rewriting, OptimizedCodeNeedNotListItsCalls) {
  const auto optimized = [](const std::vector<std::string>& sites) {
    return symbol("f", sites).insert(1, R"("optimized":true,)") + symbol("g");
  };
  const std::string profile = "f:20:10\n 1: 10\n 2: 10 g:10\n";
  EXPECT_EQ(Repair(profile, optimized({"1", "2", "3"})).text, profile);
  EXPECT_THAT(Repair(profile, optimized({"1", "2", "3 g"})).text, HasSubstr(" 3: 10 g:10"));
}

TEST(Rewriting, InALargeOptimizedFunctionLinesMoveWithTheCallsOnBothSides) {
  std::string profile = "f:900:1\n 1: 5 g:5\n";
  Names sites = {"1 added", "11 g"};
  for (int line = 2; line < 80; ++line) {
    profile += concat(" ", line, line == 40 ? ": 5 h:5\n" : ": 5\n");
    sites.push_back(concat(line + 10, line == 40 ? " h" : ""));
  }
  const std::string text =
      Repair(profile + " 80: 5 gone:5\n", symbol("f", sites).insert(1, R"("optimized":true,)"))
          .text;
  EXPECT_THAT(text, HasSubstr("\n 30: 5\n"));
  EXPECT_THAT(text, Not(HasSubstr("\n 70: 5\n")));
}

TEST(Rewriting, TheDispatchOfAnInterpreterDoesNotBecomeOneOfItsCases) {
  // The line of the old dispatch is now that of the first of 70 cases.
  std::string profile = "f:9000:1\n 0: 1\n 2: 5000\n";
  std::string blocks = R"({"parent":-1},{"parent":0,"percent":1})";
  std::string sites = R"({"offset":2,"block":1})";
  for (int i = 2; i <= 70; ++i) {
    profile += concat(" ", i + 1, ": ", i, " c", i, ":", i, "\n");
    blocks += R"(,{"parent":0,"percent":1})";
    sites += concat(R"(,{"offset":)", i + 2, R"(,"block":)", i, R"(,"calls":[{"function":"c)", i,
                    "\"}]}");
  }
  const std::string text = Repair(profile, concat(R"({"kind":"symbol","function":"f","blocks":[)",
                                                  blocks, R"(],"locations":[)", sites, "]}\n"))
                               .text;
  EXPECT_THAT(text, HasSubstr("\n 72: 70 c70:70\n"));
  EXPECT_THAT(text, Not(HasSubstr(": 5000\n")));
}

TEST(Rewriting, FiftyThousandCalls) {
  std::string profile = "f:1:1\n";
  std::string expected = profile;
  Names shifted;
  Names unrelated;
  for (int i = 1; i <= 50'000; ++i) {
    const auto location = [&](int shift) { return concat(i / 2 + shift, i % 2 == 0 ? "" : ".1"); };
    profile += concat(" ", location(1), ": 1 c", i, ":1\n");
    expected += concat(" ", location(300), ": 1 c", i, ":1\n");
    shifted.push_back(concat(i / 2 + 300, R"(,"discriminator":)", i % 2, " c", i));
    unrelated.push_back(concat(i, " other", i));
  }
  EXPECT_TRUE(Repair(profile, symbol("f", shifted)).text == expected);
  EXPECT_THAT(Repair(profile, symbol("f", unrelated)).text, StartsWith("f:1:1\n"));
}

}  // namespace
}  // namespace profpipe::testing
