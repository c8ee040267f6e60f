#include "match/rename/substitutions.h"

#include <algorithm>

#include "match/rename/tuning.h"
#include "support/error.h"

namespace profpipe::match {
namespace {

constexpr const auto& kSubstitution = kRenameTuning.substitution;

/// A range in which two lists differ: [from, from_end) became [to, to_end).
struct Hunk {
  size_t from;
  size_t from_end;
  size_t to;
  size_t to_end;
};

/// Diffs two lists by their longest common subsequence. Returns nothing if the range in which they
/// differ is too long.
std::vector<Hunk> hunks_between(const Tokens& a, const Tokens& b) {
  const size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  size_t rows = a.size() - start;
  size_t columns = b.size() - start;
  for (; rows > 0 && columns > 0 && a[start + rows - 1] == b[start + columns - 1]; --rows)
    --columns;
  if (rows * columns > kSubstitution.max_diff_cells) return {};

  std::vector<uint16_t> lengths((rows + 1) * (columns + 1));
  const auto common = [&](size_t i, size_t j) -> uint16_t& {
    return lengths[i * (columns + 1) + j];
  };
  for (size_t i = rows; i-- > 0;) {
    for (size_t j = columns; j-- > 0;) {
      common(i, j) = a[start + i] == b[start + j] ? common(i + 1, j + 1) + 1
                                                  : std::max(common(i + 1, j), common(i, j + 1));
    }
  }
  std::vector<Hunk> hunks;
  for (size_t i = 0, j = 0; i < rows || j < columns; ++i, ++j) {
    Hunk hunk{start + i, 0, start + j, 0};
    while ((i < rows || j < columns) &&
           (i == rows || j == columns || a[start + i] != b[start + j])) {
      ++(j == columns || (i < rows && common(i + 1, j) >= common(i, j + 1)) ? i : j);
    }
    hunk.from_end = start + i;
    hunk.to_end = start + j;
    if (hunk.from < hunk.from_end || hunk.to < hunk.to_end) hunks.push_back(hunk);
    if (i == rows || j == columns) break;
  }
  return hunks;
}

bool is_balanced(std::span<const Token> tokens) {
  size_t depth = 0;
  for (const Token token : tokens) {
    if (token == kClose && depth-- == 0) return false;
    depth += token == kOpen ? 1 : 0;
  }
  return depth == 0;
}

/// The template name: the token before the bracket that matches the one at index `close`.
Token head_of(const Tokens& tokens, size_t close) {
  for (size_t i = close, depth = 0; i > 0; --i) {
    depth += tokens[i] == kClose ? 1 : 0;
    if (tokens[i] == kOpen && --depth == 0) return tokens[i - 1];
  }
  return kNoToken;
}

}  // namespace

void Substitutions::find_changes(const Tokens& from, const Tokens& to, std::set<Change>& changes) {
  for (const Hunk& hunk : hunks_between(from, to)) {
    std::span removed(from.begin() + hunk.from, from.begin() + hunk.from_end);
    Tokens added(to.begin() + hunk.to, to.begin() + hunk.to_end);
    // Split adjacent changes, as in "v9 appender" to "v11 basic_appender < char >".
    while (removed.size() > 1 && added.size() >= removed.size() && removed[0] > kComma &&
           removed[1] > kComma && added[0] > kComma && added[1] > kComma) {
      changes.insert({removed.front(), false, {added.front()}});
      removed = removed.subspan(1);
      added.erase(added.begin());
    }
    if (added.empty() || added.size() > kSubstitution.max_rule_tokens || !is_balanced(added))
      continue;
    if (removed.size() == 1 && added.front() > kComma) {
      changes.insert({removed.front(), false, added});
    } else if (removed.empty() && added.front() == kComma && hunk.from < from.size() &&
               from[hunk.from] == kClose) {
      changes.insert({head_of(from, hunk.from), true, added});
    } else if (removed.empty() && added.front() != kComma && hunk.from > 0) {
      added.insert(added.begin(), from[hunk.from - 1]);
      changes.insert({added.front(), false, added});
    }
  }
  std::erase_if(changes, [](const Change& change) {
    return change.token <= kComma || change.token == kNoToken;
  });
}

void Substitutions::observe(const TokenizedName& from, const TokenizedName& to) {
  std::set<Token> present(from.name.begin(), from.name.end());
  present.insert(from.signature.begin(), from.signature.end());
  for (const Token token : present) ++occurrences_[token];

  std::set<Change> changes;
  find_changes(from.name, to.name, changes);
  seen_in_names_.insert(changes.begin(), changes.end());
  find_changes(from.signature, to.signature, changes);
  for (const Change& change : changes) ++votes_[change];
}

bool Substitutions::update_rules() {
  std::map<std::pair<Token, bool>, Tokens> rules;
  for (const auto& [change, votes] : votes_) {
    // A single changed signature says little about other functions.
    const bool has_support =
        votes >= kSubstitution.min_signature_votes || seen_in_names_.contains(change);
    if (has_support && kSubstitution.occurrences_per_vote * votes > occurrences_[change.token])
      rules.try_emplace({change.token, change.appends}, change.tokens);
  }
  return std::exchange(rules_, rules) != rules;
}

Tokens Substitutions::apply(const Tokens& tokens, const NameTokenizer& tokenizer,
                            std::set<std::string>* used) const {
  Tokens result;
  Tokens heads;
  Token before = kNoToken;
  for (const Token token : tokens) {
    if (token == kOpen) heads.push_back(before);
    const bool closes = token == kClose;
    const Token subject = closes ? heads.back() : token;
    if (closes) heads.pop_back();
    before = token;

    const auto rule = rules_.find({subject, closes});
    if (rule != rules_.end()) result.insert(result.end(), rule->second.begin(), rule->second.end());
    if (rule == rules_.end() || closes) result.push_back(token);
    if (rule == rules_.end() || used == nullptr) continue;
    const std::string from = tokenizer.spell({&subject, 1});
    const std::string to = tokenizer.spell(rule->second);
    used->insert(closes ? concat(from, "<...> -> ", from, "<...", to, ">")
                        : concat(from, " -> ", to));
  }
  return result;
}

TokenizedName Substitutions::apply(const TokenizedName& tokenized, const NameTokenizer& tokenizer,
                                   std::set<std::string>* used) const {
  return {apply(tokenized.name, tokenizer, used), apply(tokenized.signature, tokenizer, used)};
}

}  // namespace profpipe::match
