// Reading the inputs of a merge into sums, on several threads, and skipping bad ones on request.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kind/sum.h"
#include "kinds/options.h"
#include "merge/inputs.h"

namespace profpipe::merge {

enum class FailureMode : uint8_t {
  kAny,   // A bad input fails the run.
  kAll,   // Bad inputs are skipped, unless all are bad.
  kWarn,  // Bad inputs are skipped.
};

struct Reading {
  std::string filter = "merge";  // For the progress line.
  InputList inputs;
  bool accepts_native = true;
  FailureMode failure_mode = FailureMode::kAny;
  unsigned threads = 1;
  kind::Shard shard;
};

using kind::SumList;

/// A list of sums that owns them.
struct Sums {
  void add(std::unique_ptr<kind::Sum> sum) {
    all.push_back(owned.emplace_back(std::move(sum)).get());
  }

  SumList all;
  std::vector<std::unique_ptr<kind::Sum>> owned;
};

/// Adds one stream, or if `accepts_native` one native profile. Returns its format. A record that no
/// sum takes is passed over. If this throws, a part of the input may have been added.
io::Format add_input(io::Input& input, const kind::Source& source, const SumList& sums,
                     bool accepts_native);

class InputReader {
 public:
  /// Finds the files that the inputs stand for. The arguments must outlive the reader.
  InputReader(const Reading& reading, const kinds::Options& options, const Warn& warn);

  void add_to(const SumList& sums);

  const kind::Context& context() const { return context_; }
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  void add(size_t index, names::Interner& names, const SumList& sums);
  void add_file(io::Input& input, const kind::Source& source, const SumList& sums) const;
  Warn warn_later(size_t index);

  const Reading& reading_;
  const kinds::Options& options_;
  std::vector<WeightedInput> inputs_;
  std::vector<std::string> paths_;
  std::vector<std::string> names_;
  names::Pool pool_;
  kind::Context context_;

  std::atomic<size_t> skipped_ = 0;
  std::mutex warnings_mutex_;
  std::multimap<size_t, std::string> warnings_;  // By input.
};

}  // namespace profpipe::merge
