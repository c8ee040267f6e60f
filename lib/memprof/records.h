// The memprof and memprof-call records.
#pragma once

#include <span>

#include "memprof/profile.h"
#include "names/pool.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::memprof {

void write_stack(std::span<const Frame> stack, const names::Pool& pool, stream::JsonWriter& json);
void read_stack(stream::Value frames, names::Interner& names, Stack& stack);

void write_record(const Context& context, uint64_t hash, const names::Pool& pool,
                  stream::Writer& writer);
void write_record(const Call& call, const names::Pool& pool, stream::Writer& writer);
void write_records(const Profile& profile, const names::Pool& pool, stream::Writer& writer,
                   unsigned threads = 1);

/// False for a record of another kind. File names last as long as the record.
bool read_record(const stream::Record& record, names::Interner& names, Context& context);
bool read_record(const stream::Record& record, names::Interner& names, Call& call);

}  // namespace profpipe::memprof
