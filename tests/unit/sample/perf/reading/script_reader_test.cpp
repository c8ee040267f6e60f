#include "sample/perf/reading/script_reader.h"

#include "../perf_data.h"

namespace profpipe::sample::perf {
namespace {

using namespace testing;

const std::string kMmap =
    "app 7 1.000000: PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0x2000 fe:00 12 0]: r-xp /my app\n";

Recording read(const std::string& text) {
  io::Input in = input(text);
  return read_perf_script(in);
}

TEST(ScriptReader, TheAddressIsFoundWhateverFieldsArePrinted) {
  for (const char* sample : {
           "app 7 [001] 2.000000: 250000 cpu-clock:u:  5010 f(int)+0x4 (/my app)",
           "Web Content 7/9 2.000000: cpu-clock:u:  5010",
           "7 2.000000:  5010 f",
           "7 2.000000: 250000  5010 f",
           "cycles:  5010",
           "app 7   5010 f",
           "7/7   5010",
           "            5010",
           "            5010 add",
           "app 7 2.000000: 1 cycles: \n\t5010 f (/my app)\n\t5020 main (/my app)\n",
           "app 7 2.000000: 1 cycles: \n\t2010 f (/my app)\n\t2020 main (/my app)\n",
       }) {
    EXPECT_THAT(counts_of(read(kMmap + sample)), ElementsAre("/my app 2010 1")) << sample;
  }
}

TEST(ScriptReader, BranchesMayFollowAChainOrNameTheirFiles) {
  for (const char* sample : {
           " 5030 0x5030/0x9000/P/-/-/0  0x5010/0x5020/M/-/-/1/COND",
           "\t5030\n\t5040\n 0x5030/0x9000/P/-/-/0 0x5010/0x5020/P/-/-/0\n",
           " 5030 (/my app) 0x5030(/my app)/0x9000([unknown])/P/-/-/0 "
           "0x5010(/my app)/0x5020(/my app)/P/-/-/0",
       }) {
    EXPECT_THAT(counts_of(read(kMmap + sample)), ElementsAre("/my app 2010>2020-2030 1")) << sample;
  }
}

TEST(ScriptReader, ThreadsAndChildrenUseTheMappingsOfTheirProcess) {
  EXPECT_THAT(counts_of(read(kMmap + "app 7 1.1: PERF_RECORD_FORK(7:9):(7:7)\n"
                                     "app 7 1.2: PERF_RECORD_FORK(8:8):(7:7)\n"
                                     "b 8 1.3: PERF_RECORD_COMM exec: b:8/8\n"
                                     "b 8 1.4: PERF_RECORD_MMAP 8/8: [0x5000(0x1000) @ 0]: x /b\n"
                                     "app 9 1.5: cycles: 5001\n"
                                     "b 8 1.6: cycles: 5002\n")),
              ElementsAre("/b 2 1", "/my app 2001 1"));
}

TEST(ScriptReader, AnotherProcessDoesNotHideAMapping) {
  EXPECT_THAT(counts_of(read(kMmap + "PERF_RECORD_MMAP 8/8: [0x4000(0x4000) @ 0]: x /b\n"
                                     "app 7 1.5: cycles: 4001\n"
                                     "app 7 1.6: cycles: 5001\n")),
              ::testing::Contains("/my app 2001 1"));
}

TEST(ScriptReader, TextFromAnotherSystemReadsTheSame) {
  EXPECT_THAT(counts_of(read("\xef\xbb\xbf# header\r\n\r\n"
                             "PERF_RECORD_MMAP 7/7: [0x5000(0x1000) @ 0]: x /app \r\n"
                             "app 7 1.5: cycles: 5001  ")),
              ElementsAre("/app 1 1"));
}

TEST(ScriptReader, ABlankLineEndsAChainOnlyIfNothingElseCan) {
  EXPECT_THAT(counts_of(read(kMmap + "app 7 1.5: cycles:\n\n\t5010\n\n\t5020\n\n"
                                     "app 7 1.6: cycles:\n\t5010\n")),
              ElementsAre("/my app 2010 2"));
  EXPECT_THAT(counts_of(read(kMmap + "\t5010\n\t5020\n\n\t5010\n\t5030\n")),
              ElementsAre("/my app 2010 2"));
}

TEST(ScriptReader, ABadLineIsNamed) {
  EXPECT_THAT(error_of([] { read(kMmap + "what is this\n"); }),
              StartsWith("in:2: expected a sample as perf script prints it, found"));
  EXPECT_THAT(error_of([] { read("PERF_RECORD_MMAP2 7/7: [0x5000(0x1"); }),
              StartsWith("in:1: expected a mapping as perf script prints it, found"));
}

}  // namespace
}  // namespace profpipe::sample::perf
