// Sample profiles as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include "sample/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::sample {

constexpr std::string_view kListedSymbolKind = "sample-symbol";

/// Writes a record for each function and symbol that it is given.
class RecordWriter : public Sink {
 public:
  RecordWriter(stream::Writer& writer, const names::Pool& pool) : writer_(writer), pool_(pool) {}

  /// The bodies must be in preorder.
  void add(Function& function) override;
  void add_symbol(Name name) override;

 private:
  stream::Writer& writer_;
  const names::Pool& pool_;
};

void write_records(Profile& profile, const names::Pool& pool, stream::Writer& writer);

/// Hands the sample records of a stream to a sink.
class RecordReader {
 public:
  RecordReader(names::Interner& names, Sink& sink) : names_(names), sink_(sink) {}

  /// Returns false if the record is of another kind.
  bool read(const stream::Record& record);

 private:
  void read_function(stream::Value fields);
  void read_inlinee(stream::Value fields);
  bool read_body_field(const stream::Member& member, uint32_t body);
  void read_line(stream::Value fields, uint32_t body);
  void read_vtable_site(stream::Value fields, uint32_t body);
  void read_named_counts(stream::Value list, Location location, uint32_t body,
                         std::vector<Count>& into);

  names::Interner& names_;
  Sink& sink_;
  Function function_;
  std::vector<uint32_t> depths_;  // The inline depth of each body.
};

}  // namespace profpipe::sample
