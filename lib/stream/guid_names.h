#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/input.h"
#include "names/string_table.h"
#include "stream/json.h"

namespace profpipe::stream {

/// Finds the names that GUIDs were made from.
class GuidNames {
 public:
  /// Learns the names in lists, in nm's output, or under `function` anywhere in streams.
  explicit GuidNames(const std::vector<std::string>& paths);

  std::optional<std::string_view> find(uint64_t guid);

  struct Place {
    std::string_view file;
    uint32_t line;
  };

  /// Where a symbol record says that the function starts, unless two disagree.
  std::optional<Place> place(uint64_t guid) const;

  /// How many distinct GUIDs find() has been asked for, with and without success.
  std::string tally() const;

 private:
  void load(io::Input& input);
  void add(std::string_view name, std::optional<uint64_t> stated_guid);

  void add_place(std::string_view name, Value symbol);

  names::StringTable names_;
  names::StringTable files_;
  std::unordered_map<uint64_t, std::optional<Place>> places_;
  std::unordered_map<uint64_t, std::string_view> by_guid_;
  std::unordered_set<uint64_t> resolved_;
  std::unordered_set<uint64_t> unresolved_;
};

}  // namespace profpipe::stream
