// Symbols as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include "stream/reader.h"
#include "stream/writer.h"
#include "symbols/symbol.h"

namespace profpipe::symbols {

constexpr std::string_view kSymbolKind = "symbol";
constexpr std::string_view kVtableKind = "vtable-symbol";

void write_symbol(const Symbol& symbol, const names::Pool& pool, stream::Writer& writer);
void write_vtable(std::string_view name, std::string_view module, stream::Writer& writer);

/// The member `body`, and its value.
void write_body(const Body& body, stream::JsonWriter& json);
Body read_body(stream::Value fields);

/// Reads the outline of a symbol record: that of its probes, or that of its lines.
Outline read_outline(stream::Value fields, bool of_probes, names::Interner& names);

}  // namespace profpipe::symbols
