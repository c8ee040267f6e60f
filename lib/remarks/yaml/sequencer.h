// Orders remarks for a YAML file so that each loop keeps its reasons.
//
// YAML has no field for reasons. A reader takes them from the analysis remarks that directly
// precede a missed loop, but merge, sort and grep do not preserve that order. Remarks are written
// as they come for as long as a reader would infer the stated reasons. From the first loop for
// which it would not, the remarks about loops are held in memory and the others in a temporary
// file, because a reason may come anywhere in the rest of the stream.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "remarks/annotator.h"

namespace profpipe::remarks {

class YamlSequencer {
 public:
  using Write = std::function<void(std::string_view)>;

  explicit YamlSequencer(Write write) : write_(std::move(write)) {}

  /// This overwrites the reasons of `remark`.
  void add(Remark& remark);

  /// Writes the remarks that are still held.
  void finish();

 private:
  /// The function, name, file, line and column of an analysis remark.
  using Key = std::tuple<std::string, std::string, std::string, uint32_t, uint32_t>;

  struct Held {
    std::string text;
    std::optional<Key> key;  // Only an analysis of a loop has one.
    std::vector<Key> reasons;
    uint64_t spooled_after = 0;  // The size of the spooled remarks that follow this one.
  };

  static Key key_of(std::string_view function, const Reason& reason);
  void write_in_order();
  void write_reordered();
  void spool(std::string_view text);
  void unspool(uint64_t size);

  Write write_;
  Annotator reader_;  // This infers what a reader would, as long as the order is unchanged.
  std::vector<Held> held_;
  std::map<Key, std::string> written_;  // A later loop may need these analyses again.
  bool is_reordering_ = false;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  std::string text_;
};

}  // namespace profpipe::remarks
