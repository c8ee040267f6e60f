// What the table of kinds needs of MemProf profiles.
#pragma once

#include <memory>
#include <mutex>

#include "kind/sum.h"
#include "memprof/profile.h"

namespace profpipe::memprof {

class Sum : public kind::Sum {
 public:
  std::unique_ptr<kind::Feed> feed(const kind::Source& source) override;
  std::unique_ptr<kind::Sum> make_empty() const override;
  void absorb(kind::Sum& other) override;
  bool is_empty() override { return profile_.empty(); }
  void finish(const kind::Context& context) override { profile_.finish(context.warn); }
  void write_records(const kind::Context& context, stream::Writer& writer) override;

  const Profile& profile() const { return profile_; }

 private:
  std::mutex mutex_;
  Profile profile_;
};

std::unique_ptr<kind::Sum> make_sum();

}  // namespace profpipe::memprof
