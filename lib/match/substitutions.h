#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "match/form.h"

namespace profpipe::match {

/// What an upgrade did to names throughout, learned from pairs: a token that became others, as
/// "v9" did "v11", or a template that gained arguments at its end.
class Substitutions {
 public:
  /// Counts the changes from `from` to `to`. An unchanged name is evidence too.
  void observe(const Form& from, const Form& to);

  /// Makes rules of the changes that most names with the token show. True if the rules changed.
  bool conclude();

  /// With `used`, also says which rules apply, as "v9 -> v11".
  Form apply(const Form& form, const Lexicon& lexicon, std::set<std::string>* used = nullptr) const;

 private:
  struct Change {
    Token token;
    bool appends;  // To the arguments of `token`, instead of replacing it.
    Tokens tokens;

    auto operator<=>(const Change&) const = default;
  };

  static void find_changes(const Tokens& from, const Tokens& to, std::set<Change>& changes);
  Tokens apply(const Tokens& tokens, const Lexicon& lexicon, std::set<std::string>* used) const;

  std::unordered_map<Token, uint32_t> occurrences_;
  std::map<Change, uint32_t> votes_;
  std::set<Change> seen_in_names_;  // And not only in signatures.
  std::map<std::pair<Token, bool>, Tokens> rules_;
};

}  // namespace profpipe::match
