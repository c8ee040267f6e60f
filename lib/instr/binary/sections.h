// The encodings that raw and indexed profiles share: names, binary ids and value profiles.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "instr/binary/file.h"
#include "instr/record.h"

namespace profpipe::instr {

/// A names section is a list of chunks. Each has its size, its compressed size or 0, and then names
/// joined by the byte 01.
void read_names(const File& file, std::string_view section,
                const std::function<void(std::string_view)>& visit);
std::string encode_names(std::span<const std::string_view> names);

/// Each binary id is a length and then that many bytes, padded.
std::set<std::string> read_binary_ids(const File& file, std::string_view section, ByteOrder order);
std::string encode_binary_ids(const std::set<std::string>& ids);

/// Appends the values of one function to `values`, and returns how many sites it has of each kind.
///
/// A block starts with its size and its number of kinds. Each kind has its number, its number of
/// sites, a byte per site that says how many values it has, padding, and pairs of value and count.
SiteCounts read_value_block(const File& file, io::ByteReader& in, ByteOrder order,
                            std::vector<ValueCount>& values);

/// Appends the block for the first `kinds` kinds of value.
void append_value_block(std::string& out, const Record& record, size_t kinds);

}  // namespace profpipe::instr
