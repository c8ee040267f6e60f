#include "stream/dictionary.h"

#include <algorithm>

namespace profpipe::stream {
namespace {

/// This limit is far above the size that `intern` lets a dictionary reach, even with the longest
/// line.
constexpr size_t kMaxBytes = size_t{2} << 30;

}  // namespace

void Dictionary::define(const Document& record) {
  const uint64_t id = record.root().require("id").count();
  const Value text = record.root().require("text");
  if (!entries_.empty() && id <= entries_.back().id) {
    entries_.clear();
    storage_.clear();
  }
  const std::string_view bytes = text.string();
  const std::string_view spelling = storage_.keep(record.spelling(text.token()));
  const std::string_view inside = spelling.substr(1, spelling.size() - 2);
  entries_.push_back({id, inside == bytes ? inside : storage_.keep(bytes), spelling});
  if (storage_.bytes() + entries_.size() * sizeof(Entry) > kMaxBytes) {
    throw RecordError("the interned strings take more than the limit of ", kMaxBytes >> 30, " GiB");
  }
}

const Dictionary::Entry& Dictionary::operator[](Value reference) const {
  const uint64_t id = reference.count();
  if (id < entries_.size() && entries_[id].id == id) return entries_[id];
  const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  if (found == entries_.end() || found->id != id) {
    throw RecordError("string ", id,
                      " is used but not defined; grep, sort, tail or jq on an interned stream "
                      "lose definitions, so run intern --expand first");
  }
  return *found;
}

}  // namespace profpipe::stream
