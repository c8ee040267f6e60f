#include "names/pool.h"

#include "support.h"

namespace profpipe::testing {
namespace {

constexpr uint64_t kGuidOfF = 14740650423002898831U;

TEST(Pool, ANameAndItsGuidAreOneInEitherOrder) {
  names::Pool guid_first;
  const names::Name name = guid_first.intern_guid(kGuidOfF);
  EXPECT_EQ(guid_first.label(name), "14740650423002898831");
  EXPECT_EQ(guid_first.intern("f").name, name);
  EXPECT_EQ(guid_first.label(name), "f");

  names::Pool text_first;
  const names::Name named = text_first.intern("f").name;
  EXPECT_EQ(text_first.intern_guid(kGuidOfF), named);
}

TEST(Order, PutsGuidsFirstAndComparesUnsignedBytes) {
  names::Pool pool;
  const std::vector names = {pool.intern("\xff").name, pool.intern("a").name, pool.intern_guid(10),
                             pool.intern_guid(9)};
  const names::Order order(pool);
  EXPECT_TRUE(std::is_sorted(names.rbegin(), names.rend(), order));
}

}  // namespace
}  // namespace profpipe::testing
