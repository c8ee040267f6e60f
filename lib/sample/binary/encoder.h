#pragma once

#include <string>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// Encodes the tables and functions of a binary profile, for a container to arrange.
class BinaryEncoder {
 public:
  struct Functions {
    std::string bodies;
    std::string offsets;  // clang finds a function only through these.
  };

  BinaryEncoder(const Profile& profile, const names::Pool& pool, bool with_vtables);

  /// Those in the name table, in its order.
  const std::vector<Name>& names() const { return names_; }

  std::string summary() const;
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
  void put_function(std::string& out, size_t place) const;

  const Profile& profile_;
  const names::Pool& pool_;
  bool with_vtables_;
  std::vector<Name> names_;
  std::vector<uint32_t> name_places_;    // By Name.
  std::vector<uint32_t> context_order_;  // Places of functions; empty without contexts.
  std::vector<uint32_t> ids_;            // By function: its place among the names or contexts.
};

}  // namespace profpipe::sample
