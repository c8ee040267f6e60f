// Learns the systematic changes that an upgrade made to names, from the pairs found so far. A rule
// either replaces a token, as in "v9 -> v11", or appends arguments to a template.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "match/rename/tokenizer.h"

namespace profpipe::match {

class Substitutions {
 public:
  /// Records the changes from `from` to `to`. An unchanged name counts against rules for its
  /// tokens.
  void observe(const TokenizedName& from, const TokenizedName& to);

  /// Turns each change into a rule if most of the observed names with its token show it. Returns
  /// whether the rules changed.
  bool update_rules();

  /// Rewrites a name by the rules. If `used` is given, it receives the rules that applied, spelled
  /// as in "v9 -> v11".
  TokenizedName apply(const TokenizedName& tokenized, const NameTokenizer& tokenizer,
                      std::set<std::string>* used = nullptr) const;

 private:
  struct Change {
    Token token;
    bool appends;  // Whether `tokens` extend the arguments of `token` instead of replacing it.
    Tokens tokens;

    auto operator<=>(const Change&) const = default;
  };

  static void find_changes(const Tokens& from, const Tokens& to, std::set<Change>& changes);
  Tokens apply(const Tokens& tokens, const NameTokenizer& tokenizer,
               std::set<std::string>* used) const;

  std::unordered_map<Token, uint32_t> occurrences_;
  std::map<Change, uint32_t> votes_;
  std::set<Change> seen_in_names_;  // Changes that were seen outside of signatures.
  std::map<std::pair<Token, bool>, Tokens> rules_;
};

}  // namespace profpipe::match
