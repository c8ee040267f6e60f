#include "cli/option.h"

#include "support.h"

namespace profpipe::cli {
namespace {

const std::vector<Option> kOptions = {{"output", "o", "FILE", "Write to FILE.", {}},
                                      {"num-threads", "j", "N", "", {}},
                                      {"text", "", "", "", {}, {"plain"}},
                                      {"mllvm", "", "", "", {}, {}, true}};

/// The arguments as "NAME=VALUE" or "OPERAND", joined by spaces.
std::string parsed(const std::vector<std::string>& words) {
  std::string text;
  for (const Argument& argument : parse_arguments(words, kOptions)) {
    text += concat(text.empty() ? "" : " ", argument.option ? argument.option->name + "=" : "",
                   argument.value);
  }
  return text;
}

std::string refusal(const std::vector<std::string>& words) {
  return testing::error_of([&] { parsed(words); });
}

TEST(Options, AValueMayBeSpelledInEveryUsualWay) {
  for (const std::string word : {"-oout", "-o=out", "--o=out", "-output=out", "--output=out"})
    EXPECT_EQ(parsed({word, "in"}), "output=out in") << word;
  for (const std::string word : {"-o", "-output", "--output"})
    EXPECT_EQ(parsed({word, "out", "in"}), "output=out in") << word;
  EXPECT_EQ(parsed({"-j4", "-oout1", "-odir/a=b.prof"}),
            "num-threads=4 output=out1 output=dir/a=b.prof");
}

TEST(Options, AFlagTakesNoOperand) {
  EXPECT_EQ(parsed({"-text", "false", "--plain=false"}), "text=true false text=false");
}

TEST(Options, DashesAloneAreNoOptions) {
  EXPECT_EQ(parsed({"-", "-o", "-", "--", "--text"}), "- output=- --text");
}

TEST(Options, APrefixPassesItsValueOn) {
  EXPECT_EQ(parsed({"-mllvm", "-text", "-mllvm=-j=2"}), "mllvm=true text=true num-threads=2");
}

TEST(Options, AMistypedLongOptionIsNoAttachedValue) {
  EXPECT_EQ(refusal({"-outptu=x"}), "unknown option '-outptu'");
  EXPECT_EQ(refusal({"--out"}), "unknown option '--out'");
  EXPECT_EQ(refusal({"-x1"}), "unknown option '-x1'");
  EXPECT_EQ(refusal({"-o"}), "the required argument for option '--output' is missing");
}

TEST(Options, HelpIsWrappedIntoItsColumn) {
  std::string text;
  for (int i = 0; i < 15; ++i) text += "word ";
  EXPECT_EQ(describe_options({{"output", "o", "FILE", text + "end.", {}}}),
            "  -o, --output FILE           " + text.substr(0, 69) + "\n" + std::string(30, ' ') +
                "word end.\n");
}

}  // namespace
}  // namespace profpipe::cli
