// Sample profiles as records of the stream. profpipe-stream(5) describes the fields.
#pragma once

#include <optional>

#include "sample/profile.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace profpipe::sample {

constexpr std::string_view kListedSymbolKind = "sample-symbol";

/// No native format says which samples were estimated, so the model has no place for that. A filter
/// that keeps the `estimated` field of lines interns this name, and gives it to the reader and the
/// writer. The field then travels as a call target of that name, and is summed like any other.
constexpr std::string_view kEstimateMarker = "\n(estimated)";

/// The field by which match knows its own output. It is not part of the model either.
constexpr std::string_view kRepairDigestField = "repair_digest";

/// Writes a record for each function and symbol that it is given.
class RecordWriter : public Sink {
 public:
  RecordWriter(stream::Writer& writer, const names::Pool& pool, Name estimate_marker = Name::kNone)
      : writer_(writer), pool_(pool), estimate_marker_(estimate_marker) {}

  /// The bodies must be in preorder.
  void add(Function& function) override { add(function, std::nullopt); }
  void add(Function& function, std::optional<uint64_t> repair_digest);
  void add_symbol(Name name) override;

 private:
  stream::Writer& writer_;
  const names::Pool& pool_;
  Name estimate_marker_;
};

/// A `repair_digest` is written to the first record.
void write_records(Profile& profile, const names::Pool& pool, stream::Writer& writer,
                   unsigned threads = 1, Name estimate_marker = Name::kNone,
                   std::optional<uint64_t> repair_digest = {});

/// Hands the sample records of a stream to a sink.
class RecordReader {
 public:
  RecordReader(names::Interner& names, Sink& sink, Name estimate_marker = Name::kNone)
      : names_(names), sink_(sink), estimate_marker_(estimate_marker) {}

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
  Name estimate_marker_;
  Function function_;
  std::vector<uint32_t> depths_;  // The inline depth of each body.
};

}  // namespace profpipe::sample
