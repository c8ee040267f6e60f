#include "kind/shard.h"

#include "support.h"

namespace profpipe::kind {
namespace {

TEST(Shard, EachHashFallsToOneShardWhicheverWayTheyAreCounted) {
  for (const uint64_t hash : {uint64_t{0}, uint64_t{7}, UINT64_MAX}) {
    EXPECT_EQ(
        parse_shard("0/3").has(hash) + parse_shard("1/3").has(hash) + parse_shard("2/3").has(hash),
        1);
    EXPECT_EQ(parse_shard("3/3").has(hash), parse_shard("0/3").has(hash));
  }
}

TEST(Shard, ABadOneIsRefused) {
  for (const std::string text : {"4/3", "1/0", "1", "a/b"})
    EXPECT_THAT(testing::error_of([&] { parse_shard(text); }), testing::StartsWith("expected I/N"));
}

}  // namespace
}  // namespace profpipe::kind
