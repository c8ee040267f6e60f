#include "sample/options.h"

namespace profpipe::sample {

void add_read_options(cli::Command& command, Flags& assumed) {
  command.flag("profile-isfs",
               "Take text and old binary input to have flow-sensitive discriminators.",
               [&assumed](bool on) { assumed = on ? kFlowSensitive : 0; });
}

void add_write_options(cli::Command& command, WriteOptions& options) {
  command.choice(
      "on-conflict",
      "Which body of a function stays when they differ (default: heaviest); fail gives status 3.",
      options.on_conflict,
      {{"heaviest", OnConflict::kHeaviest},
       {"first", OnConflict::kFirst},
       {"fail", OnConflict::kFail}});
  command.flag("allow-empty", "Write a profile even if the input has nothing for it.",
               options.allow_empty);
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
}

}  // namespace profpipe::sample
