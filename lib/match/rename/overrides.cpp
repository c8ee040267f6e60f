#include "match/rename/overrides.h"

#include <llvm/ADT/StringExtras.h>

#include "io/format.h"
#include "io/lines.h"
#include "stream/reader.h"
#include "support/text.h"

namespace profpipe::match {

using names::Name;

void Overrides::force(Name from, Name to, const std::string& origin) {
  if (is_forced_.emplace(from, to).second) forced_.push_back({from, to, origin});
}

Overrides::Overrides(const std::vector<std::string>& paths, names::Pool& pool) {
  const auto intern = [&](std::string_view text) {
    const std::optional<uint64_t> guid = parse_number(text);
    return guid ? pool.intern_guid(*guid) : pool.intern(text).name;
  };
  for (const std::string& path : paths) {
    io::Input input(path);
    if (io::detect_format(input) == io::Format::kStream) {
      stream::Reader(input).for_each([&](const stream::Record& record) {
        if (record.kind() != "rename") return;
        force(intern(record.fields().require("from").string()),
              intern(record.fields().require("to").string()),
              concat(input.name(), ":", record.line_number()));
      });
      continue;
    }
    io::for_each_entry(input, [&](std::string_view line, const io::LineReader& lines) {
      if (line.starts_with('#')) return;
      std::string_view rest = line;
      const bool forbids = consume(rest, "!");
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(rest, words);
      if (words.size() != 2 && (words.size() != 1 || !forbids)) {
        lines.fail("expected 'OLD NEW', '!OLD NEW' or '!OLD', found ", excerpt(line));
      }
      if (forbids) {
        forbidden_.emplace(intern(words[0]), words.size() == 2 ? intern(words[1]) : Name::kNone);
      } else {
        force(intern(words[0]), intern(words[1]), lines.location());
      }
    });
  }
  for (const Forced& forced : forced_) {
    if (forbids(forced.from, forced.to))
      throw Error(forced.origin, ": this pair is both forced and forbidden");
  }
}

}  // namespace profpipe::match
