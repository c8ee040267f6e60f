#pragma once

#include "instr/options.h"
#include "instr/raw/reader.h"
#include "instr/sum/accumulator.h"
#include "kind/sum.h"

namespace profpipe::instr {

/// The sum of the instrumented profiles in a merge, whether they come as records or as native
/// files.
class ProfileSum : public kind::Sum {
 public:
  /// `options` must outlive the sum.
  explicit ProfileSum(const Options& options) : options_(options) {}

  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override;
  bool add_native(io::Input& input, io::Format format, const kind::Source& source) override;
  bool adds_all_or_nothing(io::Format format) const override;
  std::string_view native_description() const override { return "an instrumented profile"; }
  std::unique_ptr<kind::Sum> make_empty() const override;
  void absorb(kind::Sum& other) override;
  bool is_empty() override;
  void finish(const kind::Context& context) override;
  void write_records(const kind::Context& context, stream::Writer& writer) override;

  /// Gives up the sum as it is. It may hold conflicts, and records that do not count alike.
  Profile take_unchecked(const names::Pool& pool, const Warn& warn);

  /// Gives up the result with the options applied. It may still hold conflicts. Throws if the
  /// inputs do not count alike.
  Profile take(const kind::Context& context);

 private:
  const Options& options_;
  Accumulator accumulator_{options_.trace_limits};
  raw::Reader raw_{accumulator_, options_};
  Profile finished_;
};

}  // namespace profpipe::instr
