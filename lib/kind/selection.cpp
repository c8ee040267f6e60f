#include "kind/selection.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "io/lines.h"

namespace profpipe::kind {

const Remapping& Selection::remapping(names::Pool& pool) const {
  if (remapping_) return *remapping_;
  Remapping& remapping = remapping_.emplace();
  if (remapping_path.empty()) return remapping;
  io::Input input(remapping_path);
  io::for_each_entry(input, [&](std::string_view entry, const io::LineReader& lines) {
    if (entry.starts_with('#')) return;
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(entry, words);
    if (words.size() != 2) lines.fail("expected 'OLD NEW', found ", excerpt(entry));
    const names::Name to = pool.intern(words[1]).name;
    if (remapping.try_emplace(pool.intern(words[0]).name, to).first->second != to)
      lines.fail(excerpt(words[0]), " already has another new name");
  });
  return remapping;
}

llvm::Regex regex_of(const std::string& pattern) {
  return {pattern.starts_with('?') ? llvm::Regex::escape(pattern) : pattern};
}

void check_pattern(const std::string& pattern) {
  if (std::string problem; !regex_of(pattern).isValid(problem))
    throw UsageError("expected a regular expression, found ", excerpt(pattern), ": ", problem);
}

}  // namespace profpipe::kind
