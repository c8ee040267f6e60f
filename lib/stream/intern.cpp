#include "stream/intern.h"

#include "stream/dictionary.h"

namespace profpipe::stream {

void InternCopier::append_interned(const Record& record) {
  if (spellings_.bytes() > dictionary_bytes_) spellings_.clear();
  const Document document = record.document();
  const std::string_view text = record.text();
  const char* copied = text.data();
  for (const uint32_t key_index : document.conventional_keys()) {
    const Token& value = document.tokens()[key_index + 1];
    if (value.type != Token::Type::kString || !is_interned_key(document.tokens()[key_index]))
      continue;
    const std::string_view spelling = document.spelling(value);
    const names::StringTable::Added added = spellings_.add(spelling);
    if (added.is_new) {
      writer_.record(kInternKind, [&](JsonWriter& json) {
        json.key("id").number(added.number);
        json.key("text").raw(spelling);
      });
    }
    line_.append(copied, spelling.data());
    JsonWriter(line_).number(added.number);
    copied = spelling.data() + spelling.size();
  }
  line_.append(copied, text.data() + text.size());
}

void InternCopier::write_line() {
  line_is_open_ = line_.back() != '\n';
  writer_.verbatim(line_.str());
  line_.clear();
}

void InternCopier::copy(io::Input& input, unsigned threads) {
  if (std::exchange(line_is_open_, false)) writer_.verbatim("\n");
  Reader(input, threads)
      .for_each(
          [&](const Record& record) {
            line_ += record.before();
            if (expands_) {
              line_ += record.text();
            } else {
              append_interned(record);
            }
            line_ += record.after();
            write_line();
          },
          [&](std::string_view blank) {
            line_ += blank;
            write_line();
          });
}

}  // namespace profpipe::stream
