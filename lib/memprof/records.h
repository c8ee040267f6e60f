// The memprof and memprof-call records.
#pragma once

#include <span>
#include <string>
#include <vector>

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
void write_records(const Profile& profile, const names::Pool& pool, stream::Writer& writer);

/// False for a record of another kind. File names last as long as the record.
bool read_record(const stream::Record& record, names::Interner& names, Context& context);
bool read_record(const stream::Record& record, names::Interner& names, Call& call);

/// The finished sum of what is in some streams. Other kinds are passed over.
Profile read_profile(const std::vector<std::string>& paths, names::Pool& pool, const Warn& warn);

}  // namespace profpipe::memprof
