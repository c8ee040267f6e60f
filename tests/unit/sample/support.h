#pragma once

#include <random>

#include "../support.h"
#include "merge/reading.h"
#include "sample/native.h"
#include "sample/records.h"
#include "sample/sum/profile_sum.h"

namespace profpipe::testing {

/// Merges inputs of any format in memory. They are called "in".
class Merged {
 public:
  Merged() = default;

  explicit Merged(const std::vector<std::string>& inputs) : names_(inputs.size(), "in") {
    names::Interner interner(pool);
    for (size_t i = 0; i < inputs.size(); ++i) {
      io::Input in = input(inputs[i]);
      add(in, interner, i);
    }
    finish();
  }

  void add(io::Input& in, names::Interner& interner, size_t index = 0) {
    merge::add_input(in, {interner, warnings.warn, index}, {&sum_}, true);
  }
  void finish(unsigned threads = 1) {
    profile = sum_.take({policy, pool, names_, warnings.warn, threads});
  }

  std::string text(const sample::Options& options = {}) {
    return native(sample::NativeFormat::kText, options);
  }
  std::string extbinary(const sample::Options& options = {}) {
    return native(sample::NativeFormat::kExtbinary, options);
  }
  std::string stream() {
    return written([&](stream::Writer& writer) { sample::write_records(profile, pool, writer); });
  }

  kind::Policy policy;
  names::Pool pool;
  Warnings warnings;
  sample::Profile profile;

 private:
  std::string native(sample::NativeFormat format, const sample::Options& options) {
    io::StringOutput output;
    sample::write_native(profile, format, options, {policy, pool, names_, warnings.warn}, output);
    return output.text();
  }

  std::vector<std::string> names_ = {"in"};
  sample::Options defaults_;
  sample::ProfileSum sum_{defaults_};
};

inline std::string normal_text(const std::string& text) { return Merged({text}).text(); }

inline std::string read_error(const std::string& bytes) {
  return error_of([&] { const Merged merged({bytes}); });
}

/// Unsorted text with repeats, from so few names and places that two profiles overlap.
inline std::string random_profile(std::mt19937& random, sample::Flags flags,
                                  unsigned checksums = 1) {
  const std::vector<std::string> names = {"f", "g", "a<b c>::d", "h.llvm.7", "\xff"};
  const auto name = [&] { return names[random() % names.size()]; };
  const auto location = [&] {
    return concat(random() % 3, random() % 3 == 0 ? ".4000000000" : "");
  };
  const auto count = [&] { return random() % 50 == 0 ? UINT64_MAX - 1 : random() % 4; };

  std::string text;
  const std::function<void(size_t)> add_body = [&](size_t depth) {
    const std::string indent(depth, ' ');
    for (size_t entries = random() % 5; entries > 0; --entries) {
      const size_t choice = random() % 6;
      text += concat(indent, location(), ": ");
      if (choice < 2 && depth < 4 && (flags & sample::kContexts) == 0) {
        text += concat(name(), ":", count(), "\n");
        add_body(depth + 1);
      } else {
        text += choice == 2 ? "vtables" : concat(count());
        for (size_t targets = random() % 3; targets > 0; --targets)
          text += concat(" ", name(), ":", count());
        text += "\n";
      }
    }
    if ((flags & sample::kProbes) != 0)
      text += concat(indent, "!CFGChecksum: ", 1 + random() % checksums, "\n");
    if ((flags & sample::kContexts) != 0)
      text += concat(indent, "!Attributes: ", random() % 2, "\n");
  };
  for (size_t functions = 1 + random() % 5; functions > 0; --functions) {
    text += (flags & sample::kContexts) != 0
                ? concat("[", name(), ":", location(), " @ ", name(), "]")
                : name();
    text += concat(":", count(), ":", count(), "\n");
    add_body(1);
  }
  return text;
}

}  // namespace profpipe::testing
