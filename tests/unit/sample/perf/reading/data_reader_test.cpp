#include <zstd.h>

#include "../perf_data.h"

namespace profpipe::sample::perf {
namespace {

using namespace testing;

constexpr uint64_t kBranches = Attr::kIpTidTime | 1 << 11;
constexpr uint64_t kAnyBranch = 1 << 3;

class DataReader : public ::testing::Test {
 protected:
  Recording read(const std::string& bytes) {
    io::Input in = input(bytes);
    return read_perf_data(in, warnings.warn);
  }

  std::vector<std::string> counts(const std::string& records, const Attr& attr = {}) {
    return counts_of(read(piped(records, {attr})));
  }

  std::string error(const std::string& bytes) {
    return error_of([&] { read(bytes); });
  }

  Warnings warnings;
  const std::string app = mmap_at(1, 7, 0x5000, "/app");
};

TEST_F(DataReader, AnAddressBecomesAnOffsetInItsFile) {
  const std::string records = mmap_at(1, 7, 0x5000, "/app", 0x2000) + sample_at(2, 7, 0x5010) +
                              sample_at(3, 7, 0x5010) + sample_at(4, 7, 0x6000) +
                              sample_at(5, 8, 0x5010);
  for (const std::string& bytes : {piped(records), perf_file(records)}) {
    const Recording recording = read(bytes);
    EXPECT_THAT(counts_of(recording), ElementsAre("/app 2010 2"));
    EXPECT_EQ(recording.events[0].name, "cpu-clock");
    EXPECT_EQ(recording.events[0].samples, 4);
  }
}

TEST_F(DataReader, AChildInheritsMappingsUntilItExecs) {
  EXPECT_THAT(counts(app + fork_at(2, 8, 8, 7) + sample_at(3, 8, 0x5001) + exec_at(4, 8) +
                     sample_at(5, 8, 0x5002) + mmap_at(6, 8, 0x5000, "/other") +
                     sample_at(7, 8, 0x5003) + sample_at(8, 7, 0x5004)),
              ElementsAre("/app 1 1", "/app 4 1", "/other 3 1"));
}

TEST_F(DataReader, AProcessLastsAsLongAsItsLastThread) {
  EXPECT_THAT(counts(app + fork_at(2, 7, 9, 7) + exit_at(3, 7, 7) + sample_at(4, 7, 0x5001) +
                     exit_at(5, 7, 9) + sample_at(6, 7, 0x5002)),
              ElementsAre("/app 1 1"));
}

TEST_F(DataReader, AMappingMayArriveARoundAfterItsSamples) {
  EXPECT_THAT(counts(sample_at(5, 7, 0x5001) + end_of_round() + app + end_of_round()),
              ElementsAre("/app 1 1"));
}

TEST_F(DataReader, TheKernelIsLocatedByItsSymbolAndHidesNoProcess) {
  constexpr uint64_t kText = 0xffffffff81000000;
  // Old versions of perf map the kernel from 0.
  for (const uint64_t start : {kText, uint64_t{0}}) {
    const Recording recording = read(
        piped(mmap_at(0, -1, start, "[kernel.kallsyms]_text", kText, kText + 0x1000 - start) + app +
              sample_at(2, 7, kText + 0x20) + sample_at(3, 7, 0x5001) + sample_at(4, 7, 0x9000)));
    EXPECT_THAT(counts_of(recording), ElementsAre("/app 1 1", "[kernel.kallsyms] 20 1"));
    EXPECT_EQ(recording.files[0].symbol, "_text");
  }
}

TEST_F(DataReader, BuildIdsFollowTheSamples) {
  const std::string id = std::string("\xab\xcd") + std::string(18, '\0');
  const std::string entry =
      std::string(4, '\xff') + id + std::string("\2\0\0\0", 4) + padded("/app");
  EXPECT_EQ(read(perf_file(app, {{2, record(0, entry, 1 << 15)}})).files[0].build_id, "abcd");
  EXPECT_EQ(read(perf_file(app, {{2, record(0, entry)}})).files[0].build_id,
            "abcd" + std::string(36, '0'));
}

TEST_F(DataReader, EventsAreCountedApart) {
  constexpr uint64_t kWithId = Attr::kIpTidTime | 1 << 6;
  const std::vector<Attr> attrs = {{.sample_type = kWithId},
                                   {.config = 2, .sample_type = kWithId, .id = 2}};
  const std::string mapping =
      record(1, words({halves(7, 7), 0x5000, 0x1000, 0}) + padded("/app") + words({7, 1, 1}));
  const Recording recording = read(piped(
      mapping + sample_at(2, 7, 0x5001, words({1})) + sample_at(3, 7, 0x5002, words({2})), attrs));
  EXPECT_THAT(counts_of(recording, 0), ElementsAre("/app 1 1"));
  EXPECT_THAT(counts_of(recording, 1), ElementsAre("/app 2 1"));
  EXPECT_EQ(recording.events[1].name, "page-faults");
  EXPECT_EQ(error(piped(sample_at(2, 7, 0x5001, words({3})), attrs)),
            "in, byte 272: expected the id of an event, found 3");
}

TEST_F(DataReader, BranchesAreFoundBehindEveryOptionalField) {
  const std::string entries = words({0x5030, 0x9000, 0, 0x5010, 0x5020, 0});
  const auto expected = ElementsAre("/app 10>20-30 1");
  EXPECT_THAT(counts(app + sample_at(2, 7, 0, words({2}) + entries),
                     {.sample_type = kBranches, .branch_sample_type = kAnyBranch}),
              expected);

  const Attr full{.sample_type = kBranches | 1 << 3 | 1 << 4 | 1 << 5 | 1 << 8 | 1 << 10,
                  .read_format = 3,
                  .branch_sample_type = kAnyBranch | 1 << 17};
  const std::string address_and_period = words({0, 9});
  const std::string counter = words({1, 2, 3});
  const std::string chain = words({2, 0x5001, 0x5002});
  const std::string raw = words({halves(4, 0)});
  EXPECT_THAT(
      counts(app + sample_at(2, 7, 0,
                             address_and_period + counter + chain + raw + words({2, 5}) + entries),
             full),
      expected);
}

TEST_F(DataReader, FilteredBranchesGiveNoRanges) {
  constexpr uint64_t kAnyCall = 1 << 4;
  EXPECT_THAT(counts(app + sample_at(2, 7, 0x5001, words({1, 0x5010, 0x5020, 0})),
                     {.sample_type = kBranches, .branch_sample_type = kAnyCall}),
              ElementsAre("/app 1 1"));
  EXPECT_THAT(warnings.seen, ElementsAre(HasSubstr("they omit some kinds of branch")));
}

TEST_F(DataReader, RecordsMayStraddleCompressedOnesOfEitherType) {
  std::string records = app;
  for (uint64_t i = 0; i < 9000; ++i) records += sample_at(2 + i, 7, 0x5000 + i % 2);
  std::string packed(ZSTD_compressBound(records.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), records.data(), records.size(), 1));
  std::string old_style;
  std::string new_style;
  for (size_t at = 0; at < packed.size(); at += 101) {
    const std::string piece = packed.substr(at, 101);
    old_style += record(81, piece);
    new_style += record(83, words({piece.size()}) + padded(piece));
  }
  EXPECT_THAT(counts(old_style), ElementsAre("/app 0 4500", "/app 1 4500"));
  EXPECT_THAT(counts(new_style), ElementsAre("/app 0 4500", "/app 1 4500"));
}

TEST_F(DataReader, TheBytesOfAHardwareTraceAreNotTakenForRecords) {
  const std::string trace = sample_at(2, 7, 0x5001);
  EXPECT_THAT(
      counts(app + record(71, words({trace.size(), 0, 0, 0, 0})) + trace + sample_at(3, 7, 0x5002)),
      ElementsAre("/app 2 1"));
  EXPECT_THAT(warnings.seen, ElementsAre(HasSubstr("perf inject --itrace")));
}

TEST_F(DataReader, LossesThatAreReportedTwiceCountOnce) {
  EXPECT_EQ(read(piped(record(2, words({1, 5})) + record(13, words({5})))).lost, 5);
}

TEST_F(DataReader, AKilledRecordingIsReadUpToItsLastWholeRecord) {
  std::string bytes = perf_file(app + sample_at(2, 7, 0x5001) + sample_at(3, 7, 0x5002));
  bytes.replace(48, 8, words({0}));
  bytes.pop_back();
  EXPECT_THAT(counts_of(read(bytes)), ElementsAre("/app 1 1"));
  EXPECT_THAT(warnings.seen, ElementsAre(StartsWith("in: perf did not finish this recording")));
}

TEST_F(DataReader, EveryStumpOfAFinishedFileIsRefused) {
  const std::string whole = perf_file(app + sample_at(2, 7, 0x5001), {{3, padded("host")}});
  EXPECT_EQ(error(whole), "");
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(error(whole.substr(0, size)), StartsWith("in, byte ")) << size;
}

TEST_F(DataReader, DamageIsReportedWithItsPlace) {
  EXPECT_EQ(error("PERFILE2" + words({40})),
            "in, byte 8: expected a header of 16 or 104 bytes, found one of 40");
  EXPECT_EQ(error(piped(words({9}))),
            "in, byte 128: expected a record of at least 8 bytes, found one of 0");
  EXPECT_EQ(error(piped(sample_at(1, 7, 1), {})),
            "in, byte 24: expected the description of an event, found a sample");
  EXPECT_EQ(error(piped(sample_at(1, 7, 1, words({uint64_t{1} << 61})),
                        {{.sample_type = kBranches, .branch_sample_type = kAnyBranch}})),
            "in, byte 168: expected a list of 2305843009213693952 items, found only 0 bytes");
}

}  // namespace
}  // namespace profpipe::sample::perf
