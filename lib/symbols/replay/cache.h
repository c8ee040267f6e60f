// Keeps the bitcode of replayed commands between runs.
//
// An entry is a file that is named by a hash of the command and the compiler. It holds the bitcode,
// the files that the compiler read, and a hash of their contents. An entry is replaced in one step
// and has a checksum, so a run that is killed, or that shares the cache, cannot spoil it.
#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/replay/compiler.h"

namespace profpipe::symbols {

/// Several threads may use a cache at once.
class BitcodeCache {
 public:
  /// Creates the directory if need be.
  explicit BitcodeCache(std::filesystem::path directory);

  /// Returns the bitcode that the command would give, if it is known.
  std::optional<std::string> find(const FrontEndCommand& command, const Compiler& compiler);

  /// Does nothing if a dependency is unknown, or has changed since the cache was opened.
  void store(const FrontEndCommand& command, const Compiler& compiler, const Compiled& compiled);

 private:
  /// Computes a value for each path once, because most headers are read by many commands.
  template <typename Value>
  class Memo {
   public:
    explicit Memo(Value (*compute)(const std::string&)) : compute_(compute) {}
    const Value& operator()(const std::string& path);

   private:
    Value (*compute_)(const std::string&);
    std::mutex mutex_;
    std::unordered_map<std::string, Value> known_;
  };

  std::filesystem::path path_of(const FrontEndCommand& command, const Compiler& compiler) const;
  std::string hash_inputs(const FrontEndCommand& command, const std::vector<std::string>& files);
  std::vector<std::string> namesakes(const FrontEndCommand& command,
                                     const std::vector<std::string>& files);

  std::filesystem::path directory_;
  std::chrono::system_clock::time_point opened_ = std::chrono::system_clock::now();
  Memo<std::string> content_hash_;
  Memo<std::vector<std::string>> names_in_;
  std::mutex writing_;
};

}  // namespace profpipe::symbols
