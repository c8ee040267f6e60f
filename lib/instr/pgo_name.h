// A local function's PGO name starts with its source file, as in "src/a.c;helper". The stream has
// the two parts in fields of their own, so that `function` is a symbol as in every other kind.
#pragma once

#include <string_view>

#include "names/pool.h"
#include "stream/json.h"
#include "stream/json_writer.h"

namespace profpipe::instr {

struct PgoName {
  std::string_view file;  // Empty unless the function is local.
  char separator = ';';   // The front end, and IR instrumentation before LLVM 18, use a colon.
  std::string_view symbol;
};

PgoName split_pgo_name(std::string_view name);

/// Writes `function`, and for a local function `file` and an unusual `separator`.
void write_pgo_name(stream::JsonWriter& json, const names::Pool& pool, names::Name name);

/// The same for a name that is kept by its GUID. If the pool lacks it, `guid` is written.
void write_pgo_name(stream::JsonWriter& json, const names::Pool& pool, uint64_t guid);

/// Joins and interns the name in an object that has a `function`.
names::Pool::Entry read_pgo_name(stream::Value object, names::Interner& names);

}  // namespace profpipe::instr
