// The direct calls between the functions of a build, in both directions.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <utility>
#include <vector>

#include "match/program/build.h"

namespace profpipe::match {

class CallIndex {
 public:
  /// The pool must not gain names after this, and `order` must outlive it.
  CallIndex(const Build& build, const names::Pool& pool, const names::Order& order);

  /// Both lists are sorted by name.
  llvm::ArrayRef<Name> callees(Name caller) const { return callees_[caller]; }
  llvm::ArrayRef<Name> callers(Name callee) const { return callers_[callee]; }

  bool calls(Name caller, Name callee) const;

 private:
  /// An adjacency list in compressed form.
  class Relation {
   public:
    Relation() = default;
    Relation(const std::vector<std::pair<Name, Name>>& entries, size_t names,
             const names::Order& order);

    llvm::ArrayRef<Name> operator[](Name key) const {
      return {values_.data() + starts_[names::index(key)],
              values_.data() + starts_[names::index(key) + 1]};
    }

   private:
    std::vector<uint32_t> starts_;
    std::vector<Name> values_;
  };

  const names::Order& order_;
  Relation callees_;
  Relation callers_;
};

}  // namespace profpipe::match
