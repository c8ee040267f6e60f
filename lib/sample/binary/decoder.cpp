#include "sample/binary/decoder.h"

namespace profpipe::sample {
namespace {

inline Location read_location(io::ByteReader& in, uint32_t max_offset = kMaxOffset) {
  const uint32_t offset = in.uleb(max_offset, "an offset");
  return {offset, in.uleb(UINT32_MAX, "a discriminator")};
}

inline uint32_t read_index(io::ByteReader& in, size_t size, std::string_view table) {
  const uint64_t index = in.uleb();
  if (index >= size) [[unlikely]]
    in.fail("expected an index into ", counted(size, table), ", found ", index);
  return static_cast<uint32_t>(index);
}

uint64_t metadata_hash(const Body& body) {
  return mix(body.site.key(), uint64_t{body.parent} << 32 | names::index(body.name));
}

}  // namespace

void BinaryDecoder::read_names(io::ByteReader& in, NameEncoding encoding) {
  for (size_t left = in.length(); left > 0; --left) {
    if (encoding == NameEncoding::kText) {
      const std::string_view name = in.c_string();
      if (name.empty()) in.fail("expected a name, found an empty one");
      name_table_.push_back(names_.intern(name));
    } else {
      name_table_.push_back(
          names_.intern_guid(encoding == NameEncoding::kMd5Fixed ? in.u64() : in.uleb()));
    }
  }
}

inline Name BinaryDecoder::read_name(io::ByteReader& in) const {
  return name_table_[read_index(in, name_table_.size(), "name")];
}

uint32_t BinaryDecoder::read_id(io::ByteReader& in) const {
  return (flags_ & kContexts) != 0 ? read_index(in, context_table_.size(), "context")
                                   : read_index(in, name_table_.size(), "name");
}

void BinaryDecoder::read_contexts(io::ByteReader& in) {
  for (size_t left = in.length(); left > 0; --left) {
    std::vector<Frame>& frames = context_table_.emplace_back();
    for (size_t frames_left = in.length(); frames_left > 0; --frames_left) {
      const Name name = read_name(in);
      frames.push_back({name, read_location(in, UINT32_MAX)});
    }
    if (frames.empty()) in.fail("expected a context, found one without frames");
  }
}

inline void BinaryDecoder::open_body(uint32_t body_index, io::ByteReader& in) {
  if (open_.size() > kMaxInlineDepth)
    in.fail("inlined deeper than the limit of ", kMaxInlineDepth, " levels");
  open_.push_back({body_index, in.length()});
}

void BinaryDecoder::read_metadata(io::ByteReader& in, bool has_attributes) {
  const auto read_rest = [&](Body body) {
    if ((flags_ & kProbes) != 0) body.checksum = in.uleb();
    if (has_attributes) body.attributes = in.uleb(UINT32_MAX, "attributes");
    if ((flags_ & kContexts) == 0) open_body(static_cast<uint32_t>(metadata_.size()), in);
    if (find_metadata(body) != kNoBody)
      in.fail("expected metadata once for each function, found it twice");
    metadata_index_.insert(metadata_hash(body), metadata_.size());
    metadata_.push_back(body);
  };
  while (!open_.empty() || !in.at_end()) {
    if (open_.empty()) {
      read_rest({.site = {read_id(in)}});
    } else if (open_.back().inlinees_left-- > 0) {
      const Location site = read_location(in);
      read_rest({.site = site, .parent = open_.back().body_index, .name = read_name(in)});
    } else {
      open_.pop_back();
    }
  }
}

uint32_t BinaryDecoder::find_metadata(const Body& key) const {
  const auto matches = [&](uint32_t i) {
    const Body& body = metadata_[i];
    return body.site == key.site && body.parent == key.parent && body.name == key.name;
  };
  return metadata_index_.find(metadata_hash(key), matches).value_or(kNoBody);
}

void BinaryDecoder::apply_metadata(uint32_t id) {
  std::vector<uint32_t> metadata_indexes;
  metadata_indexes.reserve(function_.bodies.size());
  for (Body& body : function_.bodies) {
    const uint32_t body_index = find_metadata(
        metadata_indexes.empty() ? Body{.site = {id}}
                                 : Body{body.site, metadata_indexes[body.parent], body.name});
    metadata_indexes.push_back(body_index);
    if (body_index == kNoBody) continue;
    body.checksum = metadata_[body_index].checksum;
    body.attributes = metadata_[body_index].attributes;
  }
}

inline void BinaryDecoder::read_lines(io::ByteReader& in, uint32_t body) {
  for (size_t left = in.length(); left > 0; --left) {
    const Location location = read_location(in);
    function_.counts.push_back({location, body, Name::kNone, in.uleb()});
    for (size_t targets = in.length(); targets > 0; --targets) {
      function_.counts.push_back({location, body, read_name(in), in.uleb()});
    }
  }
}

void BinaryDecoder::read_vtables(io::ByteReader& in, uint32_t body) {
  for (size_t left = in.length(); left > 0; --left) {
    const Location location = read_location(in);
    for (size_t types = in.length(); types > 0; --types) {
      function_.vtables.push_back({location, body, read_name(in), in.uleb()});
    }
  }
}

void BinaryDecoder::read_function(io::ByteReader& in) {
  function_.clear();
  function_.flags = flags_;
  function_.head = in.uleb();
  const uint32_t id = read_id(in);
  Body body;
  if ((flags_ & kContexts) != 0) {
    function_.callers.assign(context_table_[id].begin(), context_table_[id].end() - 1);
    body.name = context_table_[id].back().name;
  } else {
    body.name = name_table_[id];
  }

  for (;;) {
    const auto body_index = static_cast<uint32_t>(function_.bodies.size());
    body.total = in.uleb();
    function_.bodies.push_back(body);
    read_lines(in, body_index);
    open_body(body_index, in);
    for (; !open_.empty() && open_.back().inlinees_left == 0; open_.pop_back()) {
      if (has_vtables_) read_vtables(in, open_.back().body_index);
    }
    if (open_.empty()) break;
    --open_.back().inlinees_left;
    body.parent = open_.back().body_index;
    body.site = read_location(in);
    body.name = read_name(in);
  }
  if (!metadata_.empty()) apply_metadata(id);
}

uint64_t BinaryDecoder::read_functions(io::ByteReader& in, Sink& sink) {
  uint64_t count = 0;
  for (; !in.at_end(); ++count) {
    read_function(in);
    sink.add(function_);
  }
  return count;
}

}  // namespace profpipe::sample
