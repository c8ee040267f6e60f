#include "stream/reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "io/format.h"
#include "support/text.h"

namespace profpipe::stream {

namespace {

constexpr size_t kMostRemembered = 3 << 20;

}  // namespace

std::string_view Record::text() const {
  if (references_.empty()) return text_;
  if (!expanded_text_.empty()) return expanded_text_;
  const char* copied = text_.data();
  for (const Reference& reference : references_) {
    expanded_text_.append(copied, reference.number.data()) += reference.spelling;
    copied = reference.number.data() + reference.number.size();
    if (expanded_text_.size() > io::kMaxLineLength) {
      throw RecordError("the record expands past the limit of ", io::kMaxLineLength >> 20, " MiB");
    }
  }
  return expanded_text_.append(copied, text_.data() + text_.size());
}

const Document& Record::document() const {
  if (references_.empty()) return document_;
  expanded_.parse(text());
  return expanded_;
}

Reader::Reader(io::Input& input) : lines_(input) {
  const io::Format format = io::detect_format(input);
  if (format != io::Format::kStream && format != io::Format::kEmpty) {
    io::refuse_format(input, format, "a stream of JSON lines");
  }
}

void Reader::resolve_references() {
  record_.references_.clear();
  record_.expanded_text_.clear();
  Tokens& tokens = record_.document_.tokens();
  for (const uint32_t place : record_.document_.conventional_keys()) {
    Token& value = tokens[place + 1];
    if (value.type != Token::Type::kNumber || !is_interned_key(tokens[place])) continue;
    const Dictionary::Entry& entry = dictionary_[Value(&value)];
    record_.references_.push_back({record_.document_.spelling(value), entry.spelling});
    value = {entry.text, 1, Token::Type::kString};
  }
}

void Reader::parse(std::string_view line, std::string_view json) {
  record_.before_ = line.substr(0, json.data() - line.data());
  record_.text_ = json;
  record_.after_ = line.substr(record_.before_.size() + json.size());
  record_.line_number_ = lines_.number();
  record_.document_.parse(json);
  record_.kind_ = record_.fields().require("kind").string();
  if (record_.kind_ == "error") {
    const std::optional<Value> message = record_.fields().find("message");
    throw RecordError("an earlier filter failed",
                      message && message->is_string() ? ": " + printable(message->string()) : "");
  }
  resolve_references();
}

void Reader::for_each(const std::function<void(const Record&)>& visit,
                      const std::function<void(std::string_view)>& visit_blank) {
  try {
    for (std::string_view line; lines_.next(line);) {
      std::string_view json = line;
      consume(json, kByteOrderMark);  // On any line, since files are joined with cat.
      json = trim(json);
      if (json.empty()) {
        if (visit_blank) visit_blank(line);
        continue;
      }
      const llvm::XXH128_hash_t hash = repeatable_kind_.empty()
                                           ? llvm::XXH128_hash_t()
                                           : llvm::xxh3_128bits(llvm::arrayRefFromStringRef(json));
      if (seen_.contains({hash.low64, hash.high64})) continue;
      parse(line, json);
      if (record_.kind_ == kInternKind) {
        dictionary_.define(record_.document_);
        continue;
      }
      visit(record_);
      // An interned line can mean something else the next time.
      if (!repeatable_kind_.empty() && record_.kind_ == repeatable_kind_ &&
          record_.references_.empty() && seen_.size() < kMostRemembered)
        seen_.insert({hash.low64, hash.high64});
    }
  } catch (const RecordError& error) {
    lines_.fail(error.what());
  } catch (const std::bad_alloc&) {
    lines_.fail("out of memory");
  }
}

void for_each_record(const std::vector<std::string>& paths,
                     const std::function<void(const Record&)>& visit) {
  for (const std::string& path : paths) {
    io::Input input(path);
    Reader(input).for_each(visit);
  }
}

}  // namespace profpipe::stream
