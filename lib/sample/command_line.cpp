#include "sample/command_line.h"

namespace profpipe::sample {
void add_reshaping_options(cli::Command& command, Reshaping& how) {
  const auto pattern = [](std::string& target) {
    return [&target](const std::string& text) {
      check_pattern(text);
      target = text;
    };
  };
  command.option("function", "REGEX", "Keep only the functions or contexts that match.",
                 pattern(how.only));
  command.option("no-function", "REGEX", "Leave out those that match.", pattern(how.except));
  command.option("remapping-file,r", "FILE", "Rename functions by lines of 'OLD NEW'.",
                 how.remapping_path);
  command.choice("convert-sample-profile-layout",
                 "Inline contexts into their callers, or make inlinees and contexts functions.",
                 how.layout, {{"nest", Layout::kNested}, {"flat", Layout::kFlat}});
  command.flag("sample-merge-cold-context", "Sum cold contexts by their last frames.",
               how.merges_cold);
  command.flag("sample-trim-cold-context", "Leave out cold contexts.", how.trims_cold);
  command.option("sample-frame-depth-for-cold-context", "N", "Sum them by N frames (default: 1).",
                 [&how](const std::string& text) { how.cold_depth = cli::whole_number(text, 1); });
  command.choice("fs-discriminator-pass", "Keep flow-sensitive discriminators up to this pass.",
                 how.discriminator_mask,
                 {{"Base", 0xff},
                  {"Pass1", 0x3fff},
                  {"Pass2", 0xfffff},
                  {"Pass3", 0x3ffffff},
                  {"PassLast", UINT32_MAX}});
}

void add_read_options(cli::Command& command, Flags& assumed) {
  command.flag("profile-isfs",
               "Take text and old binary input to have flow-sensitive discriminators.",
               [&assumed](bool on) { assumed = on ? kFlowSensitive : 0; });
}

void add_merging_options(cli::Command& command, WriteOptions& options) {
  command.choice(
      "on-conflict",
      "Which body of a function stays when they differ (default: heaviest); fail gives status 3.",
      options.on_conflict,
      {{"heaviest", OnConflict::kHeaviest},
       {"first", OnConflict::kFirst},
       {"fail", OnConflict::kFail}});
  command.flag("allow-empty", "Write a profile even if the input has nothing for it.",
               options.allow_empty);
}

void add_file_options(cli::Command& command, WriteOptions& options) {
  command.flag("use-md5", "Store MD5 hashes in place of names.", options.md5);
  command.flag("compress-all-sections", "Compress each section with zlib.", options.compress);
  command.flag("split-layout", "Store functions without inlinees apart, for ThinLTO.",
               options.split_layout);
  command.flag("gen-partial-profile", "Mark the profile as partial: no samples does not mean cold.",
               options.partial);
  command.option("prof-sym-list", "FILE", "Add the names in FILE to the symbol list.",
                 options.symbols_path);
  command.flag("drop-profile-symbol-list", "Leave out the inputs' symbol lists.",
               options.drop_symbols);
  command.flag("extbinary-write-vtable-type-prof",
               "Keep vtables (default: if there are any); =false leaves them out.",
               [&options](bool on) { options.vtables = on; });
  command.option(
      "output-size-limit", "BYTES", "Leave out the coldest functions until the profile fits.",
      [&options](const std::string& text) { options.size_limit = cli::whole_number(text, 0); });
}

}  // namespace profpipe::sample
