#pragma once

#include <vector>

#include "io/bytes.h"
#include "sample/function.h"
#include "support/hash_index.h"

namespace profpipe::sample {

/// Decodes the tables and functions that the binary and extbinary formats share. The caller must
/// read the tables first, then the metadata, and then the functions.
class BinaryDecoder {
 public:
  enum class NameEncoding : uint8_t { kText, kMd5Uleb, kMd5Fixed };

  BinaryDecoder(names::Interner& names, Flags flags, bool has_vtables)
      : names_(names), flags_(flags), has_vtables_(has_vtables) {}

  void read_names(io::ByteReader& in, NameEncoding encoding);
  void read_contexts(io::ByteReader& in);
  void read_metadata(io::ByteReader& in, bool has_attributes);

  /// Reads functions until the end of `in`, and returns their number.
  uint64_t read_functions(io::ByteReader& in, Sink& sink);

 private:
  /// A body whose inlinees are being read.
  struct OpenBody {
    uint32_t body_index;
    size_t inlinees_left;
  };

  Name read_name(io::ByteReader& in) const;
  uint32_t read_id(io::ByteReader& in) const;
  void open_body(uint32_t body_index, io::ByteReader& in);
  void read_function(io::ByteReader& in);
  void read_lines(io::ByteReader& in, uint32_t body);
  void read_vtables(io::ByteReader& in, uint32_t body);
  uint32_t find_metadata(const Body& key) const;
  void apply_metadata(uint32_t id);

  names::Interner& names_;
  Flags flags_;
  bool has_vtables_;
  std::vector<Name> name_table_;
  std::vector<std::vector<Frame>> context_table_;

  // The checksums and attributes of all functions, stored as one forest. A root keeps its name or
  // context index in `site.offset`.
  std::vector<Body> metadata_;
  HashIndex metadata_index_;

  Function function_;
  std::vector<OpenBody> open_;
};

}  // namespace profpipe::sample
