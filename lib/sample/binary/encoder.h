#pragma once

#include <string>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// Encodes the tables and functions that the binary and extbinary formats share. The caller
/// arranges them into a file.
class BinaryEncoder {
 public:
  struct Functions {
    std::string bodies;
    std::string offsets;  // The function offset table, without which clang finds no function.
  };

  BinaryEncoder(const Profile& profile, const names::Pool& pool, bool with_vtables);

  std::string summary(bool by_leaf) const;
  std::string name_table(bool as_md5) const;
  std::string context_table() const;
  Functions functions(const std::function<bool(const Function&)>& is_included) const;
  std::string metadata(bool with_attributes) const;
  std::string symbol_list() const;

 private:
  void put_name(std::string& out, Name name) const;
  void put_text(std::string& out, Name name) const;
  void put_lines(std::string& out, std::span<const Count> counts) const;
  void put_vtables(std::string& out, std::span<const Count> vtables) const;
  void put_function(std::string& out, size_t function_index) const;

  const Profile& profile_;
  const names::Pool& pool_;
  bool with_vtables_;
  std::vector<Name> names_;
  std::vector<uint32_t> name_indexes_;  // The name table index of each Name.
  // Function indexes sorted by context, if there are contexts.
  std::vector<uint32_t> context_order_;
  std::vector<uint32_t> ids_;  // Each function's index in the name or context table.
};

}  // namespace profpipe::sample
