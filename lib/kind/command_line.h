#pragma once

#include "cli/command.h"
#include "kind/policy.h"

namespace profpipe::kind {

/// Adds --on-conflict and --allow-empty.
inline void add_policy_options(cli::Command& command, Policy& policy) {
  command.choice(
      "on-conflict",
      "Which body of a function stays when they differ (default: heaviest); fail gives status 3.",
      policy.on_conflict,
      {{"heaviest", OnConflict::kHeaviest},
       {"first", OnConflict::kFirst},
       {"fail", OnConflict::kFail}});
  command.flag("allow-empty", "Write a profile even if the input has nothing for it.",
               policy.allow_empty);
}

/// Adds --function, --no-function and --remapping-file.
inline void add_selection_options(cli::Command& command, Policy& policy) {
  Selection& selection = policy.selection;
  const auto pattern = [](std::string& target) {
    return [&target](const std::string& text) {
      if (!text.empty()) check_pattern(text);
      target = text;
    };
  };
  command.option("function", "REGEX", "Keep only the functions or contexts that match.",
                 pattern(selection.only));
  command.option("no-function", "REGEX", "Leave out those that match.", pattern(selection.except));
  command.option("remapping-file,r", "FILE", "Rename functions by lines of 'OLD NEW'.",
                 selection.remapping_path);
}

inline void add_sparse_option(cli::Command& command, Policy& policy) {
  command.flag("sparse", "Leave out the instrumented functions that never ran.", policy.sparse);
}

}  // namespace profpipe::kind
