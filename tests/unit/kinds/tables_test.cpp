#include <set>

#include "kinds/formats.h"
#include "kinds/kinds.h"
#include "merge/reading.h"
#include "support.h"

namespace profpipe::kinds {
namespace {

/// One record of each kind that has a sum.
const std::map<std::string_view, std::string> kRecords = {
    {"sample", R"({"kind":"sample","function":"f","total":3,"head":1})"},
    {"instr", R"({"kind":"instr","function":"f","hash":"1","level":"ir","counters":[2]})"},
    {"remark", R"({"kind":"remark","type":"missed","pass":"p","name":"N","function":"f"})"},
    {"memprof",
     R"({"kind":"memprof","alloc_count":1,"total_size":8,"total_lifetime":1,)"
     R"("total_lifetime_access_density":1,"frames":[{"function":"f","offset":1,"column":2}]})"},
    {"ctxprof", R"({"kind":"ctxprof","guid":"7","counters":[2],"root_entries":2})"}};

/// What a kind's sum writes for some streams, each added directly or through a sum of its own.
std::string summed(const Kind& kind, const std::vector<std::string>& streams, bool absorbs) {
  const Options options;
  names::Pool pool;
  names::Interner names(pool);
  testing::Warnings warnings;
  const std::unique_ptr<kind::Sum> sum = kind.make_sum(options);
  for (const std::string& stream : streams) {
    const std::unique_ptr<kind::Sum> own = sum->make_empty();
    io::Input input = testing::input(stream);
    merge::add_input(input, {names, warnings.warn}, {absorbs ? own.get() : sum.get()}, false);
    sum->absorb(*own);
  }
  const std::vector<std::string> inputs = {"in"};
  const kind::Context context{options.policy, pool, inputs, warnings.warn};
  sum->finish(context);
  return testing::written([&](stream::Writer& writer) { sum->write_records(context, writer); });
}

TEST(Kinds, EachSumTakesOnlyItsOwnRecordsAndAbsorbsAsItAdds) {
  std::string all;
  for (const auto& [name, record] : kRecords) all += record + "\n";
  for (const Kind& kind : all_kinds()) {
    if (kind.make_sum == nullptr) continue;
    const std::string& own = kRecords.at(kind.name);
    const std::string twice = summed(kind, {own, own}, false);
    EXPECT_THAT(twice, testing::StartsWith(concat(R"({"kind":")", kind.name, "\"")));
    EXPECT_EQ(summed(kind, {all, all}, false), twice);
    EXPECT_EQ(summed(kind, {own, own}, true), twice);
    EXPECT_EQ(summed(kind, {own}, false) == twice, kind.ignores_repeats) << kind.name;
  }
}

TEST(Formats, EachRowIsWholeAndCanBeFound) {
  std::set<std::string_view> names;
  std::set<io::Format> signatures;
  for (const Format& format : all_formats()) {
    EXPECT_EQ(format.name.empty(), format.emit == nullptr);
    EXPECT_EQ(format.signature == io::Format::kUnknown, format.make_importer == nullptr);
    EXPECT_TRUE(format.name.empty() || names.insert(format.name).second) << format.name;
    EXPECT_TRUE(format.make_importer == nullptr || format.is_section_of != nullptr ||
                signatures.insert(format.signature).second);
  }
}

}  // namespace
}  // namespace profpipe::kinds
