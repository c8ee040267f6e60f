#include "sample/command_line.h"

#include <algorithm>

namespace profpipe::sample {

void add_reshaping_options(cli::Command& command, Options& options) {
  Reshaping& how = options.reshaping;
  command.choice("convert-sample-profile-layout",
                 "Inline contexts into their callers, or make inlinees and contexts functions.",
                 how.layout, {{"nest", Layout::kNested}, {"flat", Layout::kFlat}});
  command.flag("generate-merged-base-profiles",
               "When nesting, also add each inlined context to its function.",
               how.copies_into_base);
  command.flag("sample-merge-cold-context", "Sum cold contexts by their last frames.",
               how.cold.merges);
  command.flag("sample-trim-cold-context", "Leave out cold contexts.", how.cold.trims);
  command.option("sample-frame-depth-for-cold-context", "N", "Sum them by N frames (default: 1).",
                 [&how](const std::string& text) {
                   how.cold.depth = std::max<uint64_t>(cli::whole_number(text, 0), 1);
                 });
  command.option(
      "profile-summary-cutoff-cold", "N",
      "Cold is what lies outside the hottest N millionths (default: 999999).",
      [&how](const std::string& text) { how.cold.cutoff = cli::whole_number(text, 0, INT32_MAX); });
  command.option("profile-summary-cold-count", "N", "Cold is a total below N, whatever the cutoff.",
                 [&how](const std::string& text) { how.cold.count = cli::whole_number(text, 0); });
  command.flag("profile-summary-contextless",
               "Sum contexts by function for the summary (default); =false does not.",
               how.summarizes_by_leaf);
  command.choice("fs-discriminator-pass", "Keep flow-sensitive discriminators up to this pass.",
                 how.discriminator_mask,
                 {{"Base", 0xff},
                  {"Pass1", 0x3fff},
                  {"Pass2", 0xfffff},
                  {"Pass3", 0x3ffffff},
                  {"PassLast", UINT32_MAX}});
}

void add_read_options(cli::Command& command, Options& options) {
  command.flag("profile-isfs",
               "Take text and old binary input to have flow-sensitive discriminators.",
               [&options](bool on) { options.assumed = on ? kFlowSensitive : 0; });
}

void add_file_options(cli::Command& command, Options& options) {
  command.flag("use-md5", "Store MD5 hashes in place of names.", options.md5);
  command.flag("mark-unique-names",
               "With --use-md5, set the flag that clang needs to find .__uniq. names.",
               [&options](bool on) { options.marks_unique_names = on; });
  command.flag("compress-all-sections", "Compress each section with zlib.", options.compress);
  command.flag("split-layout", "Store functions without inlinees apart, for ThinLTO.",
               options.split_layout);
  command.flag("gen-partial-profile", "Mark the profile as partial: no samples does not mean cold.",
               options.partial);
  command.option(
      "prof-sym-list", "FILE",
      "Add the functions in FILE (names, nm output or symbol records) to the symbol list.",
      options.symbols_path);
  command.flag("drop-profile-symbol-list", "Leave out the inputs' symbol lists.",
               options.drop_symbols);
  command.option("profile-symbol-list-cutoff", "N", "Take only the first N symbols of each input.",
                 [&options](const std::string& text) {
                   options.symbols_per_input = cli::whole_number(text, 0);
                 });
  command.flag("extbinary-write-vtable-type-prof",
               "Keep vtables (default: if there are any); =false leaves them out.",
               [&options](bool on) { options.vtables = on; });
  command.option(
      "output-size-limit", "BYTES", "Leave out the coldest functions until the profile fits.",
      [&options](const std::string& text) { options.size_limit = cli::whole_number(text, 0); });
}

void check_merge_options(const Options& options, bool is_sharded, bool writes_stream) {
  const Reshaping& how = options.reshaping;
  if (is_sharded && (how.layout != Layout::kAsItIs || how.cold.merges || how.cold.trims))
    throw UsageError("--shard sees only a part, and layouts and cold contexts need the whole");
  if (writes_stream &&
      (options.md5 || options.compress || options.split_layout || options.size_limit != 0)) {
    throw UsageError(
        "--use-md5, --compress-all-sections, --split-layout and --output-size-limit are for a "
        "native profile; add --sample");
  }
}

}  // namespace profpipe::sample
