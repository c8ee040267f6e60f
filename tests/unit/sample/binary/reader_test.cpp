#include "sample/binary/reader.h"

#include "io/bytes.h"
#include "sample/support.h"

namespace profpipe::testing {
namespace {

const std::string kText =
    "f:9:1\n 1: 3 g:2\n 1: vtables A:1 \n 2: h:2\n  1: 2\n  !CFGChecksum: 4\n !CFGChecksum: 3\n";

sample::Options compressed() {
  sample::Options options;
  options.compress = true;
  return options;
}

TEST(BinaryReader, EveryStumpIsRefused) {
  for (const std::string& file :
       {Merged({kText}).extbinary(), Merged({kText}).extbinary(compressed())}) {
    for (size_t size = 1; size < file.size(); ++size)
      EXPECT_THAT(read_error(file.substr(0, size)), ::testing::ContainsRegex("^in[:,]")) << size;
  }
}

TEST(BinaryReader, ADamagedByteGivesAProfileOrAMessage) {
  const std::string file = Merged({kText}).extbinary();
  size_t refused = 0;
  for (size_t i = 0; i < file.size(); ++i) {
    for (const char byte : {'\0', '\x7f', '\xff'}) {
      std::string damaged = file;
      damaged[i] = byte;
      refused += read_error(damaged).starts_with("in:") ? 1 : 0;
    }
  }
  EXPECT_GT(refused, file.size());
}

TEST(BinaryReader, AClaimedSizeIsNotAllocated) {
  std::string file = Merged({kText}).extbinary(compressed());
  std::string claim;
  io::append_uleb(claim, uint64_t{1} << 60);
  io::append_uleb(claim, 1);
  file.replace(242, claim.size(), claim);  // The first section follows the header.
  EXPECT_EQ(read_error(file),
            "in: summary section: claims 1152921504606846976 bytes uncompressed, above the limit "
            "of 2 GiB");
}

TEST(BinaryReader, DepthHasALimitAndNeedsNoStack) {
  Merged merged({"f:1:1\n"});
  std::vector<sample::Body>& bodies = merged.profile.functions.front().bodies;
  const auto deepen = [&] {
    bodies.push_back(
        {.parent = static_cast<uint32_t>(bodies.size() - 1), .name = bodies.front().name});
  };
  while (bodies.size() <= sample::kMaxInlineDepth) deepen();
  EXPECT_TRUE(Merged({merged.extbinary()}).stream() == merged.stream());
  deepen();
  EXPECT_THAT(read_error(merged.extbinary()), HasSubstr("deeper than the limit of 30000"));
  EXPECT_THAT(read_error(merged.stream()), HasSubstr("deeper than the limit of 30000"));
}

// Under AddressSanitizer a pointer into the freed buffer stops the test; without, it reads '?'.
TEST(Readers, NothingPointsIntoAReleasedInput) {
  for (const std::string& bytes : {kText, Merged({kText}).extbinary(), Merged({kText}).stream()}) {
    Merged merged;
    names::Interner interner(merged.pool);
    for (int copy = 0; copy < 2; ++copy) {
      io::Input in = input(bytes);
      const std::string_view buffer = in.read_all();
      merged.add(in, interner);
      std::fill_n(const_cast<char*>(buffer.data()), buffer.size(), '?');
    }
    merged.finish();
    EXPECT_EQ(merged.stream(), Merged({kText, kText}).stream());
  }
}

}  // namespace
}  // namespace profpipe::testing
