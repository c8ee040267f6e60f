#include "names/demangle/demangler.h"

#include <csignal>

#include "names/name_list.h"
#include "process/line_filter.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using names::Style;

std::string demangled(const std::string& name, Style style = Style::kFull) {
  Warnings warnings;
  names::Demangler demangler({style, ""}, warnings.warn);
  const std::string text(demangler(name));
  return warnings.seen.empty() ? text
         : text == name        ? "refused"
                               : "mangled with a warning, yet changed";
}

std::string repeated(std::string_view text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

std::string base(size_t number, std::string_view digits) {
  return (number >= digits.size() ? base(number / digits.size(), digits) : "") +
         digits[number % digits.size()];
}

/// Each parameter is a pair of the one before.
std::string doubling_name(size_t parameters) {
  std::string name = "_Z1f1PIiiE";
  for (size_t i = 0; i + 1 < parameters; ++i) {
    name += concat(
        "S_I", repeated(concat("S", base(i, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "_"), 2), "E");
  }
  return name;
}

TEST(Demangler, ReadsEachScheme) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"_Z4stepi", "step(int)"},
      {"__Z4stepi", "step(int)"},
      {"_ZL4slowi.__uniq.12.llvm.7", "slow(int) (.__uniq.12.llvm.7)"},
      {"_ZN3app13Bag$LT$u8$GT$4push17h0123456789abcdefE", "app::Bag<u8>::push"},
      {"__ZN31_$LT$a..T$u20$as$u20$b..Fmt$GT$3fmt17h0123456789abcdefE.llvm.9A",
       "<a::T as b::Fmt>::fmt"},
      {"_RNvC3app4step.llvm.42", "app::step"},
      {"_RNvC3app4step.cold", "app::step (.cold)"},
      {"__RNvC3app4step", "app::step"},
      {"?step@@YAHH@Z", "int __cdecl step(int)"},
      {"?step@@YAHH@Z.cold", "int __cdecl step(int) (.cold)"},
      {"_D3app5countZ", "app.count"},
  };
  for (const auto& [name, text] : cases) EXPECT_EQ(demangled(name), text);
}

TEST(Demangler, LeavesTheRestAlone) {
  for (const std::string name :
       {"", "_", "_step", "i", "main.cold", "$s3app4stepyyF", "_Z", "_Z9short", "?", "_R\xff"}) {
    EXPECT_EQ(demangled(name), name);
  }
}

TEST(Demangler, HasStyles) {
  EXPECT_EQ(demangled("_ZN1a1fIiEEvT_", Style::kNoParams), "a::f<int>");
  EXPECT_EQ(demangled("_ZN1a1fB5cxx11IiEEvT_", Style::kShort), "a::f<...>(int)");
  EXPECT_EQ(demangled("_ZNK1aIiEltERKS0_", Style::kShort),
            "a<...>::operator<(a<...> const&) const");
  EXPECT_EQ(demangled("_Z1f" + repeated("i", 50), Style::kShort), "f(...)");
  EXPECT_EQ(demangled("_Z2000" + repeated("x", 2000) + "v", Style::kShort).size(),
            names::kShortWidth);
  EXPECT_EQ(demangled("_RINvC3app4stepmE", Style::kShort), "app::step::<...>");
  EXPECT_EQ(demangled("??$f@H@a@@YAXH@Z", Style::kNoParams), "a::f<int>");
  EXPECT_EQ(demangled("??$f@H@a@@YAXH@Z", Style::kShort), "a::f<...>(int)");
}

TEST(Demangler, RefusesNamesThatExplode) {
  EXPECT_EQ(demangled(doubling_name(2)), "f(P<int, int>, P<P<int, int>, P<int, int>>)");
  EXPECT_EQ(demangled(doubling_name(40)), "refused");

  std::string rust = "INvC1a1fu";
  for (size_t last = rust.size() - 1, level = 0; level < 50; ++level) {
    const std::string reference = concat(
        "B", base(last - 1, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"), "_");
    last = rust.size();
    rust += concat("T", reference, reference, "E");
    if (level == 1) {
      EXPECT_EQ(demangled("_R" + rust + "E"), "a::f::<(), ((), ()), (((), ()), ((), ()))>");
    }
  }
  EXPECT_EQ(demangled("_R" + rust + "E"), "refused");

  const auto microsoft = [](size_t levels) {
    return "?x@@3" + repeated("V?$P@", levels) + "V?$Q@H@@" + repeated("V1@@@", levels) + "A";
  };
  EXPECT_EQ(demangled(microsoft(1)), "class P<class Q<int>, class Q<int>> x");
  EXPECT_EQ(demangled(microsoft(50)), "refused");
}

TEST(Demangler, RefusesNamesThatWouldOverflowTheStack) {
  EXPECT_EQ(demangled("_Z1f" + repeated("P", 500) + "i"), "f(int" + repeated("*", 500) + ")");
  EXPECT_EQ(demangled("_Z1f" + repeated("P", 1'000'000) + "i"), "refused");
  EXPECT_EQ(demangled("?x@@3" + repeated("PA", 500'000) + "HA"), "refused");
}

TEST(Demangler, GivesLongOrdinaryNamesWhole) {
  const std::string identifier = repeated("x", 1 << 20);
  EXPECT_TRUE(demangled(concat("_Z", identifier.size(), identifier, "v")) == identifier + "()");
  EXPECT_TRUE(demangled("_Z1f" + repeated("i", 50'000)) ==
              "f(" + repeated("int, ", 49'999) + "int)");
}

TEST(Demangler, WorksANameOutOnceUntilTheCacheIsFull) {
  Warnings warnings;
  names::Demangler demangler({}, warnings.warn);
  const auto visit = [&](const std::string& name) {
    demangler(name);
    demangler.trim();
  };
  visit(doubling_name(40));
  visit(doubling_name(40));
  EXPECT_EQ(warnings.seen.size(), 1U);
  visit(std::string(names::Demangler::kCacheBytes, 'x'));
  visit(doubling_name(40));
  EXPECT_EQ(warnings.seen.size(), 2U);
}

TEST(AskCommand, GivesUpOnOneThatFallsSilent) {
  std::signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(error_of([] {
              process::filter_lines("sleep 60", {"a", "b"}, std::chrono::milliseconds(50));
            }),
            "the command 'sleep 60' stopped responding after 0 of 2 lines");
}

TEST(NameList, TakesPlainNamesAndNmOutput) {
  io::Input in = input(
      "\xef\xbb\xbfplain \r\n\na.o:\n0000000000001139 T main\n                 U puts@GLIBC_2.2.5\n"
      "b.o:0000000000000000 T labelled\nposix T 1130 10\n00000010 00000004 b "
      "size\n---------------- W ?f@@YAXXZ");
  std::vector<std::string> seen;
  names::read_name_list(in, [&](std::string_view name, char type) {
    seen.push_back(concat(type == 0 ? '-' : type, name));
  });
  EXPECT_THAT(
      seen, ElementsAre("-plain", "Tmain", "Uputs", "Tlabelled", "Tposix", "bsize", "W?f@@YAXXZ"));
}

}  // namespace
}  // namespace profpipe::testing
