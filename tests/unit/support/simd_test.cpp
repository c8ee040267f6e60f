#include "support/simd.h"

#include "support.h"

namespace profpipe::testing {
namespace {

TEST(Simd, FindsTheFirstMatchAtEveryIndex) {
  for (size_t index = 0; index <= sizeof(simd::Block); ++index) {
    const std::string text = std::string(index, 'a') + std::string(sizeof(simd::Block), 'b');
    EXPECT_EQ(simd::first_set(simd::load_block(text.data()) == 'b'), index);
  }
}

TEST(Simd, TestsARangeForEveryByteValue) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text(sizeof(simd::Block), static_cast<char>(byte));
    EXPECT_EQ(simd::first_set(simd::within(simd::load_block(text.data()), 'a', 'z')) == 0,
              byte >= 'a' && byte <= 'z')
        << byte;
  }
}

TEST(Simd, CountsLinesAtEveryLength) {
  std::string alternating;
  for (size_t size = 0; size < 600; ++size) {
    ASSERT_EQ(simd::count_lines(std::string(size, '\n')), size);
    ASSERT_EQ(simd::count_lines(alternating), size / 2);
    alternating += size % 2 == 0 ? 'x' : '\n';
  }
}

}  // namespace
}  // namespace profpipe::testing
