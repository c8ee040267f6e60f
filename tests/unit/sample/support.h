#pragma once

#include <random>

#include "../support.h"
#include "merge/totals.h"
#include "sample/native.h"
#include "sample/records.h"

namespace profpipe::testing {

/// Merges inputs of any format in memory. They are called "in".
class Merged {
 public:
  explicit Merged(const std::vector<std::string>& inputs) : names_(inputs.size(), "in") {
    names::Interner interner(pool);
    merge::Totals totals;
    for (size_t i = 0; i < inputs.size(); ++i) {
      io::Input in = input(inputs[i]);
      totals.add(in, {.index = i}, interner, warnings.warn);
    }
    profile = totals.samples().finish(pool, names_, warnings.warn);
  }

  std::string text(const sample::WriteOptions& options = {}) {
    return native(sample::NativeFormat::kText, options);
  }
  std::string extbinary(const sample::WriteOptions& options = {}) {
    return native(sample::NativeFormat::kExtbinary, options);
  }
  std::string stream() {
    return written([&](stream::Writer& writer) { sample::write_records(profile, pool, writer); });
  }

  names::Pool pool;
  Warnings warnings;
  sample::Profile profile;

 private:
  std::string native(sample::NativeFormat format, const sample::WriteOptions& options) {
    io::StringOutput output;
    sample::write_native(profile, pool, names_, format, options, output, warnings.warn);
    return output.text();
  }

  std::vector<std::string> names_;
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
