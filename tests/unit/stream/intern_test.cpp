#include "stream/intern.h"

#include <random>

#include "support.h"

namespace profpipe::testing {
namespace {

std::string copied(const std::string& text, bool expands, size_t dictionary_bytes = 1 << 20) {
  return written([&](stream::Writer& writer) {
    io::Input in = input(text);
    stream::InternCopier(writer, expands, dictionary_bytes).copy(in);
  });
}

std::string random_stream(std::mt19937& random) {
  const auto pick = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  const auto field = [&] {
    return concat(pick({"\"function\"", "\"demangled\"", "\"file\"", R"("f\u0069le")", "\"guid\"",
                        "\"name\""}),
                  pick({":", " : "}),
                  pick({"\"A\"", R"("\u0041")", "\"\"", R"("a\"\\")", "\"\xee\xbf\xbf\"", "null",
                        "[7]", concat('"', random(), '"')}));
  };
  std::string text = pick({"", "\xef\xbb\xbf"});
  for (int line = 0; line < 20; ++line) {
    text += concat(pick({"", " "}), "{", field(), R"(,"kind":"k","n":1e3,"list":[{)", field(),
                   "}]}", pick({"\n", " \r\n", "\n\n"}));
  }
  return text + pick({"", R"({"kind":"last"})"});
}

TEST(Intern, DefinesEachStringBeforeItsFirstUse) {
  EXPECT_EQ(copied(R"({"kind":"k","function":"f","calls":[{"function":"f","file":"a.c"}]})", false),
            "{\"kind\":\"intern\",\"id\":0,\"text\":\"f\"}\n{\"kind\":\"intern\",\"id\":1,\"text\":"
            "\"a.c\"}\n"
            R"({"kind":"k","function":0,"calls":[{"function":0,"file":1}]})");
}

TEST(Intern, ExpandsByteForByteWhateverTheDictionarySize) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::string text = random_stream(random);
    const std::string interned = copied(text, false, random() % 1000);
    ASSERT_EQ(copied(interned, true), text);
    ASSERT_EQ(copied(interned, false), copied(text, false));
    const std::string other = random_stream(random);
    ASSERT_EQ(copied(interned + "\n" + copied(other, false), true), text + "\n" + other);
  }
}

TEST(Intern, AFullDictionaryStartsAnew) {
  const std::string record = "{\"kind\":\"k\",\"function\":\"f\"}\n";
  EXPECT_EQ(copied(record + record, false, 1), copied(record, false) + copied(record, false));
}

TEST(Intern, AnEarlierStreamsDefinitionsDoNotStandInForLostOnes) {
  const std::string first = copied("{\"kind\":\"k\",\"function\":\"a\",\"file\":\"b\"}\n", false);
  const std::string second =
      "{\"kind\":\"intern\",\"id\":1,\"text\":\"y\"}\n{\"kind\":\"k\",\"function\":0}\n";
  EXPECT_THAT(error_of([&] { copied(first + second, true); }),
              StartsWith("in:5: string 0 is used but not defined; grep"));
}

}  // namespace
}  // namespace profpipe::testing
