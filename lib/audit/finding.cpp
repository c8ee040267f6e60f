#include "audit/finding.h"

#include <algorithm>

#include "support/error.h"

namespace profpipe::audit {

std::vector<std::string_view> Finding::differences() const {
  const auto differ = [&](uint64_t symbols::Body::* hash) {
    return std::ranges::any_of(variants, [&](const Variant& variant) {
      return variant.body.*hash != variants.front().body.*hash;
    });
  };
  std::vector<std::string_view> found;
  if (differ(&symbols::Body::flow)) found.emplace_back("control-flow");
  if (differ(&symbols::Body::calls)) found.emplace_back("calls");
  if (found.empty() && variants.size() > 1)
    found.emplace_back(differ(&symbols::Body::code) ? "body" : "unwinding");
  return found;
}

bool Finding::can_be_inlined() const {
  return std::ranges::any_of(variants,
                             [](const Variant& variant) { return variant.body.can_be_inlined; });
}

std::string_view Finding::advice() const {
  if (variants.empty())
    return "No module defines it. Give the symbols of the whole profiled build.";
  if (variants.size() == 1) {
    return "These modules agree. The profiles are of different builds, or a module is missing, or "
           "the early inliner gave it different callees: audit the instrumented IR.";
  }
  if (std::ranges::none_of(
          variants, [](const Variant& variant) { return variant.linkage.ends_with("_odr"); })) {
    return "The link picks one body. If that is meant, link the profiled build and the optimized "
           "one in the same order, and expect a hash mismatch for the others.";
  }
  if (differences().front() == "unwinding") {
    return "Most often one module knows that a callee cannot throw and another does not. That is "
           "no ODR violation, but the counters can differ. Mark the callee noexcept, or use "
           "pin-weak.";
  }
  if (differences().front() == "body") {
    return "The counters agree, but which code runs depends on inlining and the link order. "
           "Compile it alike everywhere, or give it internal linkage.";
  }
  if (can_be_inlined()) {
    return "Inlined copies count differently under one GUID. Compile it alike everywhere, or pin "
           "it with pin-weak.";
  }
  return "Only the linked copy runs, so the other modules' counters do not match. Compile it alike "
         "everywhere, or keep the link order fixed.";
}

std::string describe(const Variant& variant) {
  const symbols::Body& body = variant.body;
  return concat(counted(body.blocks, "block"), ", ", counted(body.call_sites, "call"), ", ",
                body.counters == 0 ? "" : counted(body.counters, "counter") + ", ",
                variant.linkage);
}

std::string describe(const ProfiledVersion& version, const Finding& finding) {
  const bool has_counters = version.counters > 0;
  std::string text;
  if (version.hash) {
    text = concat("hash ", *version.hash, ", ", counted(version.counters, "counter"),
                  " that sum to ", version.weight);
  } else if (has_counters) {
    text =
        concat(counted(version.counters, "counter"), ", entered ", counted(version.weight, "time"));
  } else {
    text = concat("checksum ", version.checksum, ", ", counted(version.weight, "sample"));
  }
  for (size_t i = 0; i < finding.variants.size(); ++i) {
    const Variant& variant = finding.variants[i];
    if (has_counters ? variant.body.counters == version.counters
                     : variant.checksum == version.checksum) {
      text += concat(", as variant ", i + 1);
    }
  }
  return text;
}

}  // namespace profpipe::audit
