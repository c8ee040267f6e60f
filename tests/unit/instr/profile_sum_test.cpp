#include "instr/sum/profile_sum.h"

#include <random>

#include "instr/indexed/writer.h"
#include "instr/pgo_name.h"
#include "instr/raw_profile.h"
#include "instr/records.h"
#include "instr/text/writer.h"
#include "support.h"

namespace profpipe::testing {
namespace {

using Files = std::vector<std::string>;

/// The sum of files in any of the formats, in each format.
class Merged {
 public:
  explicit Merged(const Files& files, uint64_t weight = 1) {
    names::Interner names(pool_);
    instr::ProfileSum sum(options_);
    for (size_t i = 0; i < files.size(); ++i) {
      io::Input file = input(files[i]);
      const kind::Source source{names, warnings_.warn, i, weight};
      if (sum.add_native(file, io::detect_format(file), source)) continue;
      const std::unique_ptr<kind::Feed> feed = sum.feed(source);
      stream::Reader(file).for_each([&](const stream::Record& record) { feed->add(record); });
      feed->finish();
    }
    profile_ = sum.take_unchecked(pool_, warnings_.warn);
  }

  std::string stream() const {
    return written([&](stream::Writer& writer) { instr::write_records(profile_, pool_, writer); });
  }

  std::string indexed(unsigned version) const { return encode_indexed(profile_, pool_, version); }

  std::string text() const {
    io::StringOutput output;
    write_text(profile_, pool_, output, warnings_.warn);
    return output.text();
  }

 private:
  instr::Options options_;
  Warnings warnings_;
  names::Pool pool_;
  instr::Profile profile_;
};

std::string raw(const std::vector<RawFunction>& functions, const RawEncoding& encoding = {}) {
  return RawProfile(functions, encoding).bytes();
}

/// A run of one of three programs that share some functions, loaded at a random address.
std::string random_run(std::mt19937& random) {
  const size_t program = random() % 3;
  const uint64_t base = 0x1000 * (1 + random() % 100);
  std::vector<RawFunction> functions;
  for (size_t i = 10 * program; i < 10 * program + 25; ++i) {
    RawFunction function{concat(i % 4 == 0 ? "a.c;" : "", "f", i), i % 5 == 0 ? program : 7,
                         std::vector<uint64_t>(1 + i % 9), base + 16 * i};
    for (uint64_t& counter : function.counters) counter = random() % 3 * random();
    for (size_t targets = i % 3; targets > 0; --targets)
      function.targets.emplace_back(base + 16 * (random() % 50), 1 + random() % 9);
    functions.push_back(std::move(function));
  }
  return raw(functions, {.version = static_cast<unsigned>(8 + program), .load_address = base});
}

Files random_runs(unsigned seed) {
  std::mt19937 random(seed);
  Files runs(12);
  for (std::string& run : runs) run = random_run(random);
  return runs;
}

TEST(InstrSum, ReadsEveryVersionWidthAndByteOrder) {
  const std::vector<RawFunction> functions = {{"f", 5, {1, 2, 3}, 0x100, {{0x200, 7}, {0x999, 4}}},
                                              {"a.c;g", 6, {9}, 0x200}};
  for (unsigned version = 8; version <= 11; ++version) {
    for (const bool is_wide : {false, true}) {
      for (const auto order : {llvm::endianness::little, llvm::endianness::big}) {
        EXPECT_EQ(
            Merged({raw(functions, {version, is_wide, order})}).stream(),
            R"({"kind":"instr","function":"g","file":"a.c","hash":"6","level":"ir","counters":[9]})"
            "\n"
            R"({"kind":"instr","function":"f","hash":"5","level":"ir","counters":[1,2,3],)"
            R"("call_targets":[[{"function":"g","file":"a.c","count":7},{"guid":"0","count":4}]]})"
            "\n");
      }
    }
  }
}

TEST(InstrSum, OrderAndGroupingChangeNothing) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Files runs = random_runs(seed);
    const std::string whole = Merged(runs).stream();
    std::ranges::shuffle(runs, std::mt19937(seed));
    EXPECT_EQ(Merged(runs).stream(), whole);
    EXPECT_EQ(Merged({Merged({runs.begin(), runs.begin() + 3}).indexed(13),
                      Merged({runs.begin() + 3, runs.begin() + 6}).text(),
                      Merged({runs.begin() + 6, runs.begin() + 10}).stream(), runs[10] + runs[11]})
                  .stream(),
              whole);
  }
}

TEST(InstrSum, EveryIndexedVersionReadsBack) {
  const Merged sum(random_runs(1));
  for (const unsigned version : {7, 11, 12, 13})
    EXPECT_EQ(Merged({sum.indexed(version)}).stream(), sum.stream());
}

TEST(InstrSum, AWeightIsThatManyCopies) {
  const std::string run = random_runs(2).front();
  EXPECT_EQ(Merged({run}, 3).stream(), Merged({run, run, run}).stream());
}

TEST(InstrSum, RunsThatDifferOnlyInAHashOrANameAreOfDifferentPrograms) {
  const Files runs = {raw({{"f", 1, {1}}}), raw({{"f", 2, {2}}}), raw({{"g", 1, {4}}})};
  EXPECT_EQ(Merged(runs).stream(),
            Merged({runs[0]}).stream() + Merged({runs[1]}).stream() + Merged({runs[2]}).stream());
}

TEST(InstrSum, TargetsAreRightWhenFunctionsDidNotMoveAsOne) {
  const auto run = [](uint64_t f, uint64_t g) {
    return raw({{"f", 1, {1}, f, {{g, 1}}}, {"g", 1, {1}, g}}, {.load_address = f & ~0xfffU});
  };
  EXPECT_THAT(
      Merged({run(0x100, 0x200), run(0x200, 0x100), run(0x5100, 0x5200), run(0x5100, 0x9200)})
          .stream(),
      HasSubstr(R"([[{"function":"g","count":4}]])"));
}

TEST(InstrSum, ManyLargeCountersSaturate) {
  const Files runs(300, raw({{"f", 1, {uint64_t{1} << 56, 1}}}));
  EXPECT_THAT(Merged(runs).stream(), HasSubstr("[18446744073709551613,300]"));
}

TEST(InstrSum, ACounterThatNoRunCanReachIsDamage) {
  const Files runs = {raw({{"f", 1, {1, 1}}}), raw({{"f", 1, {1, UINT64_MAX}}})};
  EXPECT_EQ(error_of([&] { Merged{runs}; }),
            "in, byte 200: damaged: the counter 18446744073709551615 is above 2^56");
}

TEST(InstrSum, ProgramsThatOutgrowTheBudgetAreStillSummed) {
  Files runs;
  for (size_t i = 0; i < 6; ++i) {
    std::string run = raw({{"f", 1, {i}}});
    // Unused bytes after the names make each program take 4 MiB, and differ from the others.
    const uint64_t padding = (4 << 20) + 8 * i;
    llvm::support::endian::write64le(&run[9 * sizeof(uint64_t)], 8 + padding);
    runs.push_back(run.append(padding, '\0'));
  }
  runs.push_back(runs[1]);
  EXPECT_THAT(Merged(runs).stream(), HasSubstr(R"("counters":[16])"));
}

TEST(InstrSum, TheSampleOfTracesDoesNotDependOnGrouping) {
  Files traces;
  for (int i = 0; i < 250; ++i)
    traces.push_back(concat(R"({"kind":"instr-trace","functions":[{"guid":")", i % 130, "\"}]}\n"));
  const std::string whole = Merged(traces).stream();
  EXPECT_EQ(std::ranges::count(whole, '\n'), 100);
  EXPECT_EQ(Merged({Merged({traces.begin() + 120, traces.end()}).stream(),
                    Merged({traces.begin(), traces.begin() + 120}).stream()})
                .stream(),
            whole);
}

TEST(PgoName, SplitsOffTheFileOfALocalFunction) {
  const auto split = [](std::string_view name) {
    const instr::PgoName parts = instr::split_pgo_name(name);
    return concat(parts.file, "|", parts.symbol);
  };
  EXPECT_EQ(split("main"), "|main");
  EXPECT_EQ(split("C:\\src\\a.c;f"), "C:\\src\\a.c|f");
  EXPECT_EQ(split("a.c:f"), "a.c|f");
  EXPECT_EQ(split("a.m:-[Shape scale:by:]"), "a.m|-[Shape scale:by:]");
  EXPECT_EQ(split("-[Shape scale:by:]"), "|-[Shape scale:by:]");
}

}  // namespace
}  // namespace profpipe::testing
