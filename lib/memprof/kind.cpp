#include "memprof/kind.h"

#include "memprof/records.h"

namespace profpipe::memprof {

std::unique_ptr<kind::Feed> Sum::feed(const kind::Source& source) {
  return kind::make_feed(
      [this, &source, context = Context(), call = Call()](const stream::Record& record) mutable {
        if (read_record(record, source.names, context)) {
          if (!source.shard.is_all() && !source.shard.has(hash_of(context.stack))) return true;
          const std::scoped_lock lock(mutex_);
          profile_.add(context, source.weight);
          return true;
        }
        if (!read_record(record, source.names, call)) return false;
        const std::scoped_lock lock(mutex_);
        if (source.shard.has(call.holder)) profile_.add(call);
        return true;
      });
}

std::unique_ptr<kind::Sum> Sum::make_empty() const { return make_sum(); }

void Sum::absorb(kind::Sum& other) {
  const std::scoped_lock lock(mutex_);
  profile_.absorb(static_cast<Sum&>(other).profile_);
}

void Sum::write_records(const kind::Context& context, stream::Writer& writer) {
  memprof::write_records(profile_, context.pool, writer, context.threads);
}

std::unique_ptr<kind::Sum> make_sum() { return std::make_unique<Sum>(); }

}  // namespace profpipe::memprof
