#include "merge/inputs.h"

#include "io/files.h"
#include "io/lines.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::merge {
namespace {

void add_files(const WeightedInput& input, std::vector<WeightedInput>& files, const Warn& warn) {
  io::Listing listing = io::list_files(input.path);
  listing.report(warn);
  for (std::string& path : listing.files) files.push_back({std::move(path), input.weight});
}

/// A path may hold a comma, so a line has a weight only if what stands before one looks like a
/// number.
bool has_weight(std::string_view line) {
  const size_t comma = line.find(',');
  return comma != std::string_view::npos && line.find_first_not_of("0123456789+-. \t") == comma;
}

void add_listed(const std::string& path, std::vector<WeightedInput>& files, const Warn& warn) {
  io::Input list(path);
  io::for_each_path(list, [&](std::string_view entry, const io::LineReader& lines) {
    if (entry.starts_with('#')) return;
    try {
      const std::string line(entry);
      add_files(has_weight(line) ? parse_weighted(line) : WeightedInput{line}, files, warn);
    } catch (const Error& error) {
      lines.fail(error.what());
    }
  });
}

}  // namespace

WeightedInput parse_weighted(const std::string& text) {
  const std::string_view whole = text;
  const size_t comma = whole.find(',');
  const uint64_t weight = parse_number(trim(whole.substr(0, comma))).value_or(0);
  if (weight == 0 || comma == std::string_view::npos || comma + 1 == whole.size()) {
    throw UsageError("expected WEIGHT,FILE with a whole weight from 1, found ", excerpt(text));
  }
  return {std::string(trim_start(whole.substr(comma + 1))), weight};
}

std::vector<WeightedInput> expand(const InputList& list, const Warn& warn) {
  if (list.files.empty() && list.weighted.empty() && list.lists.empty()) return {{"-"}};
  std::vector<WeightedInput> files;
  for (const std::string& path : list.files) add_files({path}, files, warn);
  for (const WeightedInput& input : list.weighted) add_files(input, files, warn);
  for (const std::string& path : list.lists) add_listed(path, files, warn);
  return files;
}

}  // namespace profpipe::merge
