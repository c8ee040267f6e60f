// Finds the unpaired new functions that have a given base name.
//
// Thousands of functions may share a base name, as the instances of a template do. In such a group
// an inverted index returns only the few that share the rarest keys with the query, where a key is
// the whole name, the template arguments or a single token.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "match/state.h"

namespace profpipe::match {

/// The parts of a tokenized name, hashed for comparison.
struct NameFeatures {
  explicit NameFeatures(const TokenizedName& tokenized);

  Token base;
  Token inner_scope;    // kNoToken for a function at global scope.
  uint64_t name_hash;   // Without the signature.
  uint64_t whole_hash;  // With the signature.
  uint64_t arguments_hash;
  uint64_t signature_hash;
  FeatureSet scope;
  FeatureSet arguments;
  FeatureSet signature;
  FeatureSet nested_arguments;  // Each word of the template arguments, with its depth.
};

/// Several threads may use this at once, as long as no pair is added.
class BaseNameIndex {
 public:
  BaseNameIndex(const MatchState& state, const std::vector<Name>& functions);

  /// Appends the results to `found`. Returns false if they are only a sample of equally good ones.
  bool find(const NameFeatures& features, std::vector<Name>& found);

  /// The cached features of a new function, whose text the pool must know.
  const NameFeatures& features(Name name);

 private:
  struct Group {
    std::vector<Name> members;
    std::vector<std::pair<uint32_t, Name>> postings;  // Sorted by key; built on first use.
    std::once_flag is_indexed;
  };

  static std::vector<uint32_t> keys_of(const NameFeatures& features);
  void index(Group& group);

  const MatchState& state_;
  std::unordered_map<Token, Group> groups_;
  std::vector<std::unique_ptr<NameFeatures>> features_;  // Both are indexed by Name.
  std::vector<std::once_flag> has_features_;
};

}  // namespace profpipe::match
