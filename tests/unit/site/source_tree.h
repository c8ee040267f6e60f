// A temporary directory of source files for the tests.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "support/error.h"

namespace profpipe::testing {

class SourceTree {
 public:
  SourceTree() {
    if (::mkdtemp(root_.data()) == nullptr) throw_system_error(root_, "create");
  }
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;
  ~SourceTree() { std::filesystem::remove_all(root_); }

  std::string path(const std::string& name) const { return root_ + "/" + name; }

  void add(const std::string& name) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name)) << "int x;\n";
  }

 private:
  std::string root_ = ::testing::TempDir() + "profpipe-XXXXXX";
};

}  // namespace profpipe::testing
