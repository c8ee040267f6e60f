// Instrumented profiles as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include "instr/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::instr {

void write_records(const Profile& profile, const names::Pool& pool, stream::Writer& writer);

/// Hands the function records of one stream to a visitor, and gathers the rest as metadata.
class RecordReader {
 public:
  /// `input` is the index of the stream among the inputs.
  RecordReader(names::Interner& names, size_t input, RecordVisitor visit)
      : names_(names), input_(input), visit_(std::move(visit)) {}

  /// Returns false if the record is of another kind.
  bool read(const stream::Record& record);

  const Metadata& metadata() const { return metadata_; }

 private:
  void read_function(stream::Value fields, uint64_t line);
  void read_sites(stream::Value sites, ValueKind kind);
  void read_trace(stream::Value fields);
  uint64_t read_guid(stream::Value object, bool is_vtable);

  names::Interner& names_;
  size_t input_;
  RecordVisitor visit_;
  Record record_;
  Metadata metadata_;
};

}  // namespace profpipe::instr
