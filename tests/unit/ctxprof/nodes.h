// Builds and prints contextual profiles for the tests.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "ctxprof/forest.h"
#include "support/error.h"

namespace profpipe::testing {

inline ctxprof::Node root_node(uint64_t guid, std::initializer_list<uint64_t> counters) {
  return {ctxprof::Role::kRoot, ctxprof::kNoParent, 0, guid, *counters.begin(), counters};
}

inline ctxprof::Node callee_node(uint32_t parent, uint32_t callsite, uint64_t guid,
                                 std::initializer_list<uint64_t> counters) {
  return {ctxprof::Role::kCallee, parent, callsite, guid, 0, counters};
}

/// Each node becomes "GUID@CALLSITE/GUID...: COUNTER...", with the path from its root.
inline std::vector<std::string> paths_of(const ctxprof::Forest& forest) {
  std::vector<std::string> paths;
  std::vector<std::string> lines;
  for (const ctxprof::Node& node : forest) {
    paths.push_back(node.parent == ctxprof::kNoParent
                        ? concat(node.guid)
                        : concat(paths.at(node.parent), "@", node.callsite, "/", node.guid));
    lines.push_back(paths.back() + ":");
    for (const uint64_t counter : node.counters) lines.back() += concat(" ", counter);
  }
  return lines;
}

}  // namespace profpipe::testing
