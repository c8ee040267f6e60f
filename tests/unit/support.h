// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "io/input.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

inline io::Input input(std::string bytes) { return io::Input::from_memory("in", std::move(bytes)); }

/// The message of the Error that `action` throws, or "" if there is none.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline std::string written(const std::function<void(stream::Writer&)>& produce) {
  io::StringOutput output;
  stream::Writer writer(output);
  produce(writer);
  writer.finish();
  return output.text();
}

struct Warnings {
  std::vector<std::string> seen;
  Warn warn = [this](const std::string& message) { seen.push_back(message); };
};

}  // namespace profpipe::testing
