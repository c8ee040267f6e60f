#include "symbols/records.h"

#include "support.h"
#include "symbols/definitions.h"

namespace profpipe::testing {
namespace {

using symbols::LocationTable;
using symbols::Site;
using symbols::SymbolRecord;

/// A symbol record of `f` with these other fields.
std::string record_with(std::string_view fields) {
  return concat(R"({"kind":"symbol","function":"f",)", fields, "}\n");
}

/// Calls `visit` for each record of `text`, and returns the number of records.
size_t for_each(const std::string& text, const std::function<void(const stream::Record&)>& visit) {
  size_t count = 0;
  io::Input in = input(text);
  stream::Reader(in).for_each([&](const stream::Record& record) {
    visit(record);
    ++count;
  });
  return count;
}

void read(const std::string& text, const std::function<void(const SymbolRecord&)>& check) {
  EXPECT_EQ(for_each(text, [&](const stream::Record& record) { check(SymbolRecord(record)); }), 1U);
}

LocationTable locations_of(std::string_view fields) {
  names::Pool pool;
  names::Interner names(pool);
  LocationTable table;
  read(record_with(fields),
       [&](const SymbolRecord& symbol) { table = symbol.locations(false, names); });
  return table;
}

TEST(SymbolRecord, ReadsWhatWasWritten) {
  names::Pool pool;
  names::Interner names(pool);
  symbols::Symbol symbol;
  symbol.name = names.intern("f");
  symbol.guid = UINT64_MAX;
  symbol.linkage = "internal";
  symbol.module = "a.bc";
  symbol.file = "a.c";
  symbol.line = 7;
  symbol.body = {.code = 5, .blocks = 2};
  symbol.lines.blocks = {{}, {.parent = 0, .loops = true}, {.parent = 1, .percent = 40}};
  symbol.lines.sites = {
      {.offset = 1, .block = 0, .shape = 9, .is_light = true},
      {.offset = 1, .discriminator = 1, .callee = names.intern("g"), .has_only_calls = true},
      {.offset = 2, .discriminator = 1, .callee = names.intern("h"), .block = 2},
      {.offset = 2, .discriminator = 1, .callee = names.intern("g"), .block = 2}};
  symbol.probes = {
      .sites = {{.offset = 3, .calls_indirectly = true}}, .blocks = {}, .checksum = 42};

  read(written([&](stream::Writer& writer) { write_symbol(symbol, pool, writer); }),
       [&](const SymbolRecord& record) {
         EXPECT_EQ(record.intern_name(names), symbol.name);
         EXPECT_EQ(record.guid(), UINT64_MAX);
         EXPECT_EQ(record.linkage(), "internal");
         EXPECT_EQ(record.module(), "a.bc");
         EXPECT_EQ(record.file(), "a.c");
         EXPECT_EQ(record.line(), 7U);
         EXPECT_EQ(record.body().value().code, 5U);
         EXPECT_EQ(record.locations(false, names).sites, symbol.lines.sites);
         EXPECT_EQ(record.locations(false, names).blocks, symbol.lines.blocks);
         EXPECT_EQ(record.locations(false, names).checksum, 0U);
         EXPECT_EQ(record.locations(true, names).sites, symbol.probes.sites);
         EXPECT_EQ(record.locations(true, names).checksum, 42U);
       });
}

TEST(SymbolRecord, AbsentAndNullFieldsHaveDefaults) {
  read(record_with(R"("file":null,"optimized":null)"), [](const SymbolRecord& record) {
    EXPECT_EQ(record.guid(), names::guid_of("f"));
    EXPECT_FALSE(record.file());
    EXPECT_FALSE(record.line());
    EXPECT_FALSE(record.body());
    EXPECT_FALSE(record.is_optimized());
  });
}

TEST(SymbolRecord, OptimizedMeansWhatItSays) {
  read(record_with(R"("optimized":true)"),
       [](const SymbolRecord& record) { EXPECT_TRUE(record.is_optimized()); });
  read(record_with(R"("optimized":false)"),
       [](const SymbolRecord& record) { EXPECT_FALSE(record.is_optimized()); });
}

TEST(SymbolRecord, SortsLocations) {
  EXPECT_THAT(
      locations_of(R"("locations":[{"offset":2},{"offset":1,"discriminator":3},{"offset":1}])")
          .sites,
      ElementsAre(Site{1}, Site{1, 3}, Site{2}));
}

TEST(SymbolRecord, EveryBlockIndexIsValid) {
  EXPECT_EQ(error_of([] {
              locations_of(R"("blocks":[{"parent":-1}],"locations":[{"offset":1,"block":1}])");
            }),
            R"(in:1: expected a number up to 0 in "block", found 1)");
  EXPECT_EQ(error_of([] { locations_of(R"("blocks":[{"parent":0}])"); }),
            R"(in:1: expected -1 in "parent", found 0)");
  EXPECT_THAT(locations_of(R"("locations":[{"offset":1,"block":1}])").sites, ElementsAre(Site{1}));
}

TEST(LocationTable, AppendingKeepsTheControlFlowOnlyIfBothTablesHaveTheSame) {
  LocationTable table =
      locations_of(R"("blocks":[{"parent":-1}],"locations":[{"offset":1,"block":0}])");
  table.append(LocationTable(table));
  table.normalize();
  EXPECT_THAT(table.sites, ElementsAre(Site{.offset = 1, .block = 0}));
  EXPECT_EQ(table.blocks.size(), 1U);

  table.append(locations_of(
      R"("blocks":[{"parent":-1},{"parent":0}],"locations":[{"offset":2,"block":1}])"));
  EXPECT_THAT(table.sites, ElementsAre(Site{1}, Site{2}));
  EXPECT_THAT(table.blocks, IsEmpty());
}

TEST(Definitions, RecordsMustAgreeOnTheFileNameAndLine) {
  symbols::Definitions definitions;
  const auto add = [&](std::string_view fields) {
    for_each(record_with(fields), [&](const stream::Record& record) { definitions.read(record); });
    return definitions.find(names::guid_of("f"));
  };
  EXPECT_EQ(add(R"("file":"a.h")"), nullptr);
  add(R"("file":"src/a.h","line":10)");
  const symbols::Definition* definition = add(R"("file":"../a.h","line":10)");
  ASSERT_NE(definition, nullptr);
  EXPECT_EQ(definition->file, "../a.h");
  EXPECT_EQ(definition->line_at(3), 13U);
  EXPECT_EQ(definition->line_at(65535), 9U);
  EXPECT_EQ(definition->line_at(65500), 0U);
  EXPECT_EQ(add(R"("file":"a.h","line":11)"), nullptr);
}

}  // namespace
}  // namespace profpipe::testing
