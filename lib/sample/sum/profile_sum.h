#pragma once

#include "kind/sum.h"
#include "sample/options.h"
#include "sample/sum/accumulator.h"

namespace profpipe::sample {

/// The sum of the sample profiles in a merge, whether they come as records or as native files.
class ProfileSum : public kind::Sum {
 public:
  /// `options` must outlive the sum.
  explicit ProfileSum(const Options& options) : options_(options) {}

  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override;
  bool add_native(io::Input& input, io::Format format, const kind::Source& source) override;
  std::string_view native_description() const override { return "an LLVM sample profile"; }
  std::unique_ptr<kind::Sum> make_empty() const override;
  void absorb(kind::Sum& other) override;
  bool is_empty() override { return accumulator_.is_unused(); }
  void finish(const kind::Context& context) override;
  void write_records(const kind::Context& context, stream::Writer& writer) override;

  /// Gives up the result, with the options applied. It may still hold conflicts.
  Profile take(const kind::Context& context);

 private:
  const Options& options_;
  Accumulator accumulator_;
  Profile finished_;
};

}  // namespace profpipe::sample
