#include "io/input.h"

#include "io/bytes.h"
#include "io/format.h"
#include "io/lines.h"
#include "support.h"
#include "support/parallel.h"

namespace profpipe::testing {
namespace {

/// Gives one byte at a time, as a slow pipe may.
class Trickle : public io::Source {
 public:
  explicit Trickle(std::string_view bytes) : bytes_(bytes) {}
  size_t read(char* into, size_t /*size*/) override {
    const size_t count = bytes_.copy(into, 1);
    bytes_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view bytes_;
};

class Endless : public io::Source {
  size_t read(char* into, size_t size) override {
    std::fill_n(into, size, 'x');
    return size;
  }
};

std::vector<std::string> lines_of(io::Input in) {
  io::LineReader reader(in);
  std::vector<std::string> lines;
  for (std::string_view line; reader.next(line);) lines.emplace_back(line);
  return lines;
}

TEST(LineReader, KeepsLinesWholeHoweverBytesArrive) {
  EXPECT_THAT(lines_of({"in", std::make_unique<Trickle>("a\r\n\nbc")}),
              ElementsAre("a\r\n", "\n", "bc"));
  const std::string line = std::string(1 << 20, 'x') + "\n";
  EXPECT_TRUE(lines_of(input(line + line)) == std::vector({line, line}));
}

TEST(LineReader, RefusesALineWithoutEnd) {
  EXPECT_EQ(error_of([] { lines_of({"in", std::make_unique<Endless>()}); }),
            "in:1: the line is longer than the limit of 256 MiB");
}

TEST(DetectFormat, GoesByContentAndConsumesNothing) {
  using io::Format;
  const std::vector<std::pair<std::string, Format>> cases = {
      {"", Format::kEmpty},
      {"\xef\xbb\xbf \n  # only a comment", Format::kEmpty},
      {"\r\n { \"kind\": \"x\"}", Format::kStream},
      {"  \n  # comment\nf:1:1\n", Format::kSampleText},
      {"{lambda}:1:1", Format::kSampleText},
      {"RMRK_handler_of_some_length:1:1\n", Format::kSampleText},
      {"CTXParse\n# Func Hash:\n1\n# Num Counters:\n1\n5\n", Format::kInstrumentationText},
      {std::string(io::kExtbinaryMagic), Format::kSampleExtbinary},
      {"--- !Missed\n", Format::kRemarkYaml},
      {"hello", Format::kUnknown},
  };
  for (const auto& [bytes, format] : cases) {
    io::Input in("in", std::make_unique<Trickle>(bytes));
    EXPECT_EQ(io::detect_format(in), format) << bytes;
    EXPECT_EQ(in.read_all(), bytes);
  }
}

TEST(Zlib, ChecksTheClaimedSize) {
  const std::string text(100'000, 'a');
  const std::string packed = io::zlib_compress(text);
  const auto error = [](std::string_view bytes, uint64_t size) {
    return error_of([&] { io::zlib_decompress(bytes, size, "in"); });
  };
  EXPECT_EQ(io::zlib_decompress(packed, text.size(), "in"), text);
  EXPECT_EQ(error(packed, 10), "in: expected 10 bytes uncompressed, found more");
  EXPECT_EQ(error(packed, 1 << 30), "in: expected 1073741824 bytes uncompressed, found fewer");
  EXPECT_EQ(error(packed.substr(0, 20), text.size()), "in: bad zlib data: it ends early");
}

TEST(RunInOrder, WritesAllBeforeAFailureInOrderAndNothingAfter) {
  for (const unsigned threads : {1, 2, 8}) {
    std::vector<int> held(threads);
    int next = 0;
    std::string written;
    const Stages stages = {[&](unsigned i) { return (held[i] = next++) < 100; },
                           [&](unsigned i) {
                             if (held[i] >= 10) throw Error("piece ", held[i]);
                           },
                           [&](unsigned i) { written += std::to_string(held[i]); }};
    EXPECT_EQ(error_of([&] { run_in_order(threads, stages); }), "piece 10");
    EXPECT_EQ(written, "0123456789");
  }
}

TEST(ForEachIndex, ReportsTheErrorThatOneThreadWould) {
  const auto task = [](size_t index, unsigned) {
    if (index >= 50) throw Error("task ", index);
  };
  for (const unsigned threads : {1, 2, 8}) {
    EXPECT_EQ(error_of([&] { for_each_index(100, threads, task); }), "task 50");
  }
}

}  // namespace
}  // namespace profpipe::testing
