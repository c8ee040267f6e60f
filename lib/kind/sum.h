// The interface through which merge and emit sum the records of a kind that they do not know.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/format.h"
#include "kind/policy.h"
#include "kind/shard.h"
#include "names/pool.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::kind {

/// One input of a merge. Its records are added by one thread at a time, which then owns `names`.
struct Source {
  names::Interner& names;
  const Warn& warn;
  size_t index = 0;  // Among the inputs.
  uint64_t weight = 1;
  Shard shard = {};
  unsigned threads = 1;  // How many may parse it.
};

/// What is known once all the inputs have been read.
struct Context {
  const Policy& policy;
  names::Pool& pool;
  const std::vector<std::string>& inputs;  // Their names for messages, by Source::index.
  const Warn& warn;
  unsigned threads = 1;
};

/// Adds the records of one stream to a sum.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Returns false if the record is of another kind.
  virtual bool add(const stream::Record& record) = 0;

  /// Is called after the last record.
  virtual void finish() {}
};

/// The running sum of one kind. Several threads may add and absorb at once.
class Sum {
 public:
  virtual ~Sum() = default;

  /// `source` must outlive the feed.
  virtual std::unique_ptr<Feed> feed(const Source& source) = 0;

  /// Adds a profile in one of LLVM's formats without the detour through records. Returns false if
  /// the kind has no such fast path for `format`. If it throws, a part may have been added.
  virtual bool add_native(io::Input& /*input*/, io::Format /*format*/, const Source& /*source*/) {
    return false;
  }

  /// Whether add_native() checks all of a file in this format before it adds any of it.
  virtual bool adds_all_or_nothing(io::Format /*format*/) const { return false; }

  /// What add_native() takes, for a message: "an LLVM sample profile". It is empty if nothing.
  virtual std::string_view native_description() const { return {}; }

  /// A new sum with the same options, in which an input that may be skipped is summed first.
  virtual std::unique_ptr<Sum> make_empty() const = 0;

  /// Adds all that `other` holds, which must be of the same type.
  virtual void absorb(Sum& other) = 0;

  /// Whether nothing has been added. No thread may be adding.
  virtual bool is_empty() = 0;

  /// Runs the checks that can fail. All sums are finished before any writes its records.
  virtual void finish(const Context& /*context*/) {}

  virtual void write_records(const Context& context, stream::Writer& writer) = 0;
};

/// Each record goes to the first of these sums that takes it.
using SumList = std::vector<Sum*>;

/// A feed that only calls `add`, which may keep state of its own between records.
template <typename Add>
std::unique_ptr<Feed> make_feed(Add add) {
  class FunctionFeed : public Feed {
   public:
    explicit FunctionFeed(Add add) : add_(std::move(add)) {}
    bool add(const stream::Record& record) override { return add_(record); }

   private:
    Add add_;
  };
  return std::make_unique<FunctionFeed>(std::move(add));
}

}  // namespace profpipe::kind
