#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/input.h"
#include "names/string_table.h"
#include "stream/reader.h"

namespace profpipe::stream {

/// Finds the names that GUIDs were made from.
class GuidNames {
 public:
  using Visitor = std::function<void(const Record&)>;

  /// Learns the names in lists, in nm's output, or under `function` anywhere in streams. Each
  /// record is also passed to `visit`, if given, because a pipe cannot be read a second time.
  explicit GuidNames(const std::vector<std::string>& paths, const Visitor& visit = {});

  std::optional<std::string_view> find(uint64_t guid);

  /// How many distinct GUIDs find() has been asked for, with and without success.
  std::string tally() const;

 private:
  void load(io::Input& input, const Visitor& visit);
  void add(std::string_view name, std::optional<uint64_t> stated_guid);

  names::StringTable names_;
  std::unordered_map<uint64_t, std::string_view> by_guid_;
  std::unordered_set<uint64_t> resolved_;
  std::unordered_set<uint64_t> unresolved_;
};

}  // namespace profpipe::stream
