// Sample profiles as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include <optional>

#include "sample/estimate_markers.h"
#include "sample/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::sample {

constexpr std::string_view kListedSymbolKind = "sample-symbol";

/// The field by which match knows its own output. It is not part of the model.
constexpr std::string_view kRepairDigestField = "repair_digest";

/// Writes a record for each function and symbol that it is given.
class RecordWriter : public Sink {
 public:
  RecordWriter(stream::Writer& writer, const names::Pool& pool, EstimateMarkers markers = {})
      : writer_(writer), pool_(pool), markers_(markers) {}

  /// The bodies must be in preorder.
  void add(Function& function) override { add(function, std::nullopt); }
  void add(Function& function, std::optional<uint64_t> repair_digest);
  void add_symbol(Name name) override;

 private:
  stream::Writer& writer_;
  const names::Pool& pool_;
  EstimateMarkers markers_;
};

/// A `repair_digest` is written to the first record.
void write_records(Profile& profile, const names::Pool& pool, stream::Writer& writer,
                   unsigned threads = 1, EstimateMarkers markers = {},
                   std::optional<uint64_t> repair_digest = {});

/// Hands the sample records of a stream to a sink.
class RecordReader {
 public:
  RecordReader(names::Interner& names, Sink& sink, EstimateMarkers markers = {})
      : names_(names), sink_(sink), markers_(markers) {}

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
  EstimateMarkers markers_;
  Function function_;
  std::vector<uint32_t> depths_;  // The inline depth of each body.
};

}  // namespace profpipe::sample
