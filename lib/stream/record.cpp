#include "stream/record.h"

#include "io/lines.h"
#include "support/text.h"

namespace profpipe::stream {

Line::Line(std::string_view line, uint64_t line_number) : text(line), number(line_number) {
  consume(line, kByteOrderMark);  // On any line, since files are joined with cat.
  json = trim(line);
}

std::string_view Record::text() const {
  if (references_.empty()) return line_.json;
  if (!expanded_text_.empty()) return expanded_text_;
  const char* copied = line_.json.data();
  for (const Reference& reference : references_) {
    expanded_text_.append(copied, reference.number.data()) += reference.spelling;
    copied = reference.number.data() + reference.number.size();
    if (expanded_text_.size() > io::kMaxLineLength) {
      throw RecordError("the record expands past the limit of ", io::kMaxLineLength >> 20, " MiB");
    }
  }
  return expanded_text_.append(copied, line_.json.data() + line_.json.size());
}

Document Record::document() const {
  return references_.empty() ? document_ : expanded_.parse(text());
}

void Record::assign(const Line& line, const Document& document) {
  line_ = line;
  document_ = document;
  kind_ = fields().require("kind").string();
  if (kind_ == "error") {
    const std::optional<Value> message = fields().find("message");
    throw RecordError("an earlier filter failed",
                      message && message->is_string() ? ": " + printable(message->string()) : "");
  }
  references_.clear();
  expanded_text_.clear();
  for (const uint32_t key : document.conventional_keys()) {
    Token& value = document.tokens()[key + 1];
    if (value.type == Token::Type::kNumber && is_interned_key(document.tokens()[key]))
      references_.push_back({&value, document.spelling(value)});
  }
}

void Record::resolve(const Dictionary& dictionary) {
  for (Reference& reference : references_) {
    const Dictionary::Entry& entry = dictionary[Value(reference.token)];
    reference.spelling = entry.spelling;
    *reference.token = {entry.text, 1, Token::Type::kString};
  }
}

}  // namespace profpipe::stream
