#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ctxprof/forest.h"
#include "support/error.h"
#include "support/hash_index.h"

namespace profpipe::ctxprof {

/// What a stream has called a GUID. It need not be its hash: a local function's is made with its
/// file.
struct Label {
  std::string function;
  std::string demangled;
};

using Labels = std::map<uint64_t, Label>;

/// Of two names the least stays, and of two readable forms of it too.
void offer_label(Labels& labels, uint64_t guid, std::string_view function,
                 std::string_view demangled);

/// The sum of forests. Nodes are the same if their role, parent, call site, GUID and shape are.
class Profile {
 public:
  void add(const Forest& forest, uint64_t weight);
  void absorb(const Profile& other);

  /// The sum in preorder, with siblings by role, call site, GUID and shape. It leaves this empty.
  Forest take_sorted(const Warn& warn);

 private:
  Forest nodes_;
  HashIndex index_;
  bool has_saturated_ = false;
};

}  // namespace profpipe::ctxprof
