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

/// write_body() writes the key `body` and its value; read_body() takes the value.
void write_body(const Body& body, stream::JsonWriter& json);
Body read_body(stream::Value fields);

/// The reader of `symbol` records, and of `vtable-symbol` records, which have a subset of their
/// fields. It is a view that lasts as long as the record.
///
/// Fields are parsed on request, because the locations are most of a record and only the matcher
/// needs them. An accessor throws RecordError if its field is malformed, or required and absent.
class SymbolRecord {
 public:
  explicit SymbolRecord(const stream::Record& record) : fields_(record.fields()) {}

  std::string_view name() const { return fields_.require("function").string(); }

  /// Unlike name(), this also accepts a record that identifies its function only by GUID.
  Name intern_name(names::Interner& names) const;

  /// The GUID that the record states, or else the GUID of its name.
  uint64_t guid() const;

  std::string_view linkage() const { return fields_.require("linkage").string(); }
  std::optional<std::string_view> demangled() const { return find_string("demangled"); }
  std::optional<std::string_view> module() const { return find_string("module"); }
  std::optional<std::string_view> file() const { return find_string("file"); }
  std::optional<uint32_t> line() const;
  uint16_t prototype() const;
  bool is_optimized() const;
  std::optional<Body> body() const;

  /// The checksum of the control flow that pseudo probes use, or 0 if there is none.
  uint64_t checksum() const;

  /// The function's pseudo probes, or its source locations. Every block index in the result is
  /// valid: an index outside the list of blocks is an error, and without a list none is kept.
  LocationTable locations(bool of_probes, names::Interner& names) const;

  std::vector<Call> calls(names::Interner& names) const;

 private:
  std::optional<std::string_view> find_string(std::string_view key) const;

  stream::Value fields_;
};

}  // namespace profpipe::symbols
