#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "match/programs.h"

namespace profpipe::match {

/// A name, prepared for comparing.
struct Looks {
  explicit Looks(const Form& form);

  Token base;
  Token inner_scope;  // Or kNoToken.
  uint64_t name_hash;
  uint64_t whole_hash;
  uint64_t arguments_hash;
  uint64_t signature_hash;
  Features scope;
  Features arguments;
  Features signature;
};

/// Finds, among the new functions that no old one has taken, those with a given base name.
///
/// Thousands may share one, as instances of a template do. Then only a few are offered: those that
/// agree in what is rarest, be it the whole name, the template arguments or one token.
class Namesakes {
 public:
  Namesakes(Programs& programs, const std::vector<Name>& candidates);

  /// Appends to `found`. False if that is only a sample of equally good ones.
  bool find(const Looks& looks, std::vector<Name>& found);

  /// Of a new function with a text.
  const Looks& looks(Name name);

 private:
  struct Group {
    std::vector<Name> members;
    std::vector<std::pair<uint32_t, Name>> postings;  // Sorted by key. Made on first use.
  };

  static std::vector<uint32_t> keys_of(const Looks& looks);
  void index(Group& group);

  Programs& programs_;
  std::unordered_map<Token, Group> groups_;
  std::vector<std::unique_ptr<Looks>> looks_;  // By Name.
};

}  // namespace profpipe::match
