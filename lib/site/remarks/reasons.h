#pragma once

#include <functional>
#include <map>
#include <vector>

#include "remarks/remark.h"

namespace profpipe::site {

/// Links missed optimizations to the analysis remarks that explain them. Remarks are numbered in
/// the order in which they are added, and their strings must outlive this.
class Reasons {
 public:
  void add(const remarks::Remark& remark);
  void for_each(const std::function<void(uint32_t verdict, uint32_t reason)>& visit) const;

 private:
  using Loop = std::pair<std::string_view, std::optional<remarks::SourceLocation>>;

  struct Verdict {
    uint32_t number;
    Loop loop;
    std::vector<remarks::Reason> reasons;
  };

  uint32_t count_ = 0;
  std::multimap<std::pair<std::string_view, remarks::Reason>, uint32_t> analyses_;
  std::map<Loop, std::vector<remarks::Reason>> explained_;
  std::vector<Verdict> verdicts_;
};

}  // namespace profpipe::site
