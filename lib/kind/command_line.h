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

}  // namespace profpipe::kind
