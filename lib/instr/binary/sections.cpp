#include "instr/binary/sections.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace profpipe::instr {
namespace {

constexpr char kNameSeparator = '\1';

/// Two 32-bit numbers, of which `first` comes first in the file.
constexpr uint64_t pair_of(uint32_t first, uint32_t second) {
  return uint64_t{second} << 32 | first;
}

}  // namespace

void read_names(const File& file, std::string_view section,
                const std::function<void(std::string_view)>& visit) {
  for (io::ByteReader in = file.reader(section); !in.at_end();) {
    const uint64_t size = in.uleb();
    if (size == 0) continue;  // The linker pads between the chunks of its object files.
    const uint64_t compressed_size = in.uleb();
    std::string_view names = take(in, compressed_size != 0 ? compressed_size : size, 1, "names");
    const char* start = names.data();
    std::string inflated;
    if (compressed_size != 0) {
      names = inflated = io::zlib_decompress(
          names, size, concat(file.name, ", byte ", start - file.bytes.data(), ": names"));
    }
    for (const llvm::StringRef name : llvm::split(names, kNameSeparator)) {
      if (name.empty()) file.fail(start, "damaged: one of the names that start here is empty");
      visit(name);
    }
  }
}

std::string encode_names(std::span<const std::string_view> names) {
  if (names.empty()) return "";
  std::string joined;
  for (const std::string_view name : names) joined.append(name) += kNameSeparator;
  joined.pop_back();
  const std::string compressed = io::zlib_compress(joined);
  std::string section;
  io::append_uleb(section, joined.size());
  io::append_uleb(section, compressed.size());
  return section + compressed;
}

std::set<std::string> read_binary_ids(const File& file, std::string_view section, ByteOrder order) {
  std::set<std::string> ids;
  for (io::ByteReader in = file.reader(section); !in.at_end();) {
    const uint64_t size = order.take_word(in, "a binary id's length");
    if (size == 0) in.fail("damaged: a binary id is empty");
    ids.emplace(take_padded(in, size, "a binary id"));
  }
  return ids;
}

std::string encode_binary_ids(const std::set<std::string>& ids) {
  std::string section;
  for (const std::string& id : ids) {
    io::append_u64(section, id.size());
    section.append(id).append(padding_after(id.size()), '\0');
  }
  return section;
}

// A raw file has a block for each function with sites, so this works on bare pointers.
SiteCounts read_value_block(const File& file, io::ByteReader& in, ByteOrder order,
                            std::vector<ValueCount>& values) {
  const char* start = take(in, 8, 1, "a value profile").data();
  const auto size = order.load<uint32_t>(start);
  const auto kinds = order.load<uint32_t>(start + 4);
  if (size < 8 || size % 8 != 0 || kinds > kValueKinds.size())
    file.fail(start, "damaged: a value profile claims ", size, " bytes and ", kinds, " kinds");
  const std::string_view block = take(in, size - 8, 1, "a value profile");

  size_t used = 0;
  const auto next = [&](uint64_t bytes) {
    if (bytes > block.size() - used) [[unlikely]]
      file.fail(start, "damaged: a value profile is longer than the ", size, " bytes it claims");
    return block.data() + std::exchange(used, used + bytes);
  };
  SiteCounts sites = {};
  for (uint32_t i = 0; i < kinds; ++i) {
    const char* header = next(8);
    const auto kind = order.load<uint32_t>(header);
    if (kind >= sites.size() || sites[kind] != 0)
      file.fail(header, "damaged: the value kind ", kind, " is unknown or repeated");
    const uint32_t count = sites[kind] = order.load<uint32_t>(header + 4);
    const char* lengths = next(count + padding_after(count));
    for (uint32_t site = 0; site < count; ++site) {
      for (auto left = static_cast<uint8_t>(lengths[site]); left > 0; --left) {
        const char* pair = next(16);
        values.push_back({static_cast<ValueKind>(kind), site, order.load<uint64_t>(pair),
                          order.load<uint64_t>(pair + 8)});
      }
    }
  }
  if (used != block.size())
    file.fail(start, "damaged: a value profile is shorter than the ", size, " bytes it claims");
  return sites;
}

void append_value_block(std::string& out, const Record& record, size_t kinds) {
  const size_t start = out.size();
  io::append_u64(out, 0);
  uint32_t kinds_written = 0;
  for (const ValueKind kind : std::span(kValueKinds).first(kinds)) {
    if (record.sites[kind] == 0) continue;
    ++kinds_written;
    io::append_u64(out, pair_of(kind, record.sites[kind]));
    for_each_site(record, kind,
                  [&](auto site) { out += static_cast<char>(storable(site).size()); });
    out.append(padding_after(record.sites[kind]), '\0');
    for_each_site(record, kind, [&](auto site) {
      for (const ValueCount& value : storable(site)) {
        io::append_u64(out, value.value);
        io::append_u64(out, value.count);
      }
    });
  }
  llvm::support::endian::write64le(&out[start], pair_of(out.size() - start, kinds_written));
}

}  // namespace profpipe::instr
