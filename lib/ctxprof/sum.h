#pragma once

#include <string>
#include <vector>

#include "ctxprof/counter_layouts.h"

namespace profpipe::ctxprof {

/// All that some inputs say: their counters, the shapes that they disagree on, and their names.
struct Sum {
  void add_labels(const Labels& more) {
    for (const auto& [guid, label] : more)
      offer_label(labels, guid, label.function, label.demangled);
  }

  void absorb(const Sum& other) {
    profile.absorb(other.profile);
    layouts.absorb(other.layouts);
    add_labels(other.labels);
  }

  Profile profile;
  CounterLayouts layouts;
  Labels labels;
};

/// The sum of what is in some streams, sorted, with one shape for each GUID.
Forest read_settled(const std::vector<std::string>& paths, kind::OnConflict rule, const Warn& warn);

}  // namespace profpipe::ctxprof
