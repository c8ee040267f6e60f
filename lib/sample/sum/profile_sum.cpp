#include "sample/sum/profile_sum.h"

#include "sample/native.h"
#include "sample/records.h"
#include "sample/sum/conflicts.h"

namespace profpipe::sample {
namespace {

/// Passes on the functions of one shard. Contexts and conflicting bodies go with their function.
class ShardSink : public Accumulator::Feed {
 public:
  ShardSink(Accumulator& target, const kind::Source& source, uint64_t max_symbols)
      : Feed(target, source.index, source.weight),
        shard_(source.shard),
        names_(source.names),
        max_symbols_(max_symbols) {}

  void add(Function& function) override {
    has(function.root().name) ? Feed::add(function) : skip(function);
  }
  void add_symbol(Name name) override {
    if (symbols_seen_++ < max_symbols_ && has(name)) Feed::add_symbol(name);
  }

 private:
  bool has(Name name) { return shard_.is_all() || shard_.has(names_.guid(name)); }

  kind::Shard shard_;
  names::Interner& names_;
  uint64_t max_symbols_;
  uint64_t symbols_seen_ = 0;
};

class RecordFeed : public kind::Feed {
 public:
  RecordFeed(Accumulator& target, const kind::Source& source, uint64_t max_symbols)
      : sink_(target, source, max_symbols), reader_(source.names, sink_) {}

  bool add(const stream::Record& record) override { return reader_.read(record); }

 private:
  ShardSink sink_;
  RecordReader reader_;
};

}  // namespace

std::unique_ptr<kind::Feed> ProfileSum::feed(const kind::Source& source) {
  return std::make_unique<RecordFeed>(accumulator_, source, options_.symbols_per_input);
}

bool ProfileSum::add_native(io::Input& input, io::Format format, const kind::Source& source) {
  ShardSink sink(accumulator_, source, options_.symbols_per_input);
  return read_native(input, format, source.names, sink, source.warn, options_.assumed);
}

std::unique_ptr<kind::Sum> ProfileSum::make_empty() const {
  return std::make_unique<ProfileSum>(options_);
}

void ProfileSum::absorb(kind::Sum& other) {
  accumulator_.absorb(static_cast<ProfileSum&>(other).accumulator_);
}

Profile ProfileSum::take(const kind::Context& context) {
  Profile profile =
      accumulator_.finish(context.pool, context.inputs, context.warn, context.threads);
  if (!options_.inherits_partial) profile.change_flags(0, kPartial);
  amend(profile, options_, context);
  return profile;
}

void ProfileSum::finish(const kind::Context& context) {
  finished_ = take(context);
  if (context.policy.on_conflict == OnConflict::kFail)
    settle_conflicts(finished_, OnConflict::kFail, context.pool, context.inputs, context.warn);
}

void ProfileSum::write_records(const kind::Context& context, stream::Writer& writer) {
  sample::write_records(finished_, context.pool, writer, context.threads);
}

}  // namespace profpipe::sample
