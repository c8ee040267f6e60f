// Builds remarks for the tests.
#pragma once

#include <cstdint>
#include <string_view>

#include "remarks/remark.h"

namespace profpipe::testing {

inline remarks::Remark missed(std::string_view name, uint32_t line, std::string_view function = "f",
                              std::string_view file = "a.c") {
  remarks::Remark remark;
  remark.type = remarks::Type::kMissed;
  remark.pass = "inline";
  remark.name = name;
  remark.function = function;
  remark.location = {file, line, 1};
  return remark;
}

inline remarks::Remark with_argument(remarks::Remark remark, std::string_view key,
                                     std::string_view value) {
  remark.arguments.push_back({key, value});
  return remark;
}

}  // namespace profpipe::testing
