#include "stream/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>
#include <cmath>
#include <cstring>

#include "stream/escape.h"
#include "support/simd.h"
#include "support/text.h"

static_assert(RAPIDJSON_MAJOR_VERSION == 1 && RAPIDJSON_MINOR_VERSION == 1 &&
                  RAPIDJSON_PATCH_VERSION == 0,
              "stream/json.cpp specializes a private member of RapidJSON 1.1.0; check it against "
              "this version, or remove it");

/// Skips the part of a string that needs no unescaping, 16 bytes at a time. It may read past the
/// end of the line, which Parser pads for that purpose.
///
/// With this specialization, `intern` and `demangle` take 16% to 29% less CPU time than with
/// RapidJSON's default, and 13% to 18% less than with RAPIDJSON_SSE2 (medians of five runs on 150
/// MB of samples and 150 MB of remarks; GCC 12 at -O2 on an AMD EPYC). RapidJSON's vector code
/// starts with a scalar loop up to an aligned address, which costs more than scanning most strings,
/// and it accepts the control bytes 0x1a to 0x1f.
template <>
template <>
// NOLINTNEXTLINE(readability-identifier-naming): RapidJSON asks for this name.
inline void rapidjson::Reader::ScanCopyUnescapedString(InsituStringStream& is,
                                                       InsituStringStream& /*os*/) {
  using profpipe::simd::Block;
  if (is.src_ != is.dst_) return;  // After an escape, each byte has to move.
  for (size_t run = sizeof(Block); run == sizeof(Block); is.src_ += run) {
    const Block c = profpipe::simd::load_block(is.src_);
    run = profpipe::simd::first_set((c == '"') | (c == '\\') | ((c & ~0x1f) == 0));
  }
  is.dst_ = is.src_;
}

namespace profpipe::stream {
namespace {

using Type = Token::Type;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON asks for these names.
class Tokenizer : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Tokenizer> {
 public:
  Tokenizer(Tokens& tokens, std::vector<uint32_t>& keys, std::vector<uint32_t>& objects)
      : tokens_(tokens), keys_(keys), objects_(objects), first_(tokens.size()) {}

  bool Null() { return add(Type::kNull); }
  bool Bool(bool value) { return add(value ? Type::kTrue : Type::kFalse); }
  bool RawNumber(const char* text, size_t size, bool) { return add(Type::kNumber, {text, size}); }
  bool String(const char* text, size_t size, bool) { return add(Type::kString, {text, size}); }
  bool Key(const char* text, size_t size, bool) {
    const std::string_view key(text, size);
    if (key == "function" || key == "demangled" || key == "guid" || key == "file") note_key();
    return add(Type::kKey, key);
  }
  bool StartObject() { return open(Type::kObject); }
  bool StartArray() { return open(Type::kArray); }
  bool EndObject(size_t) { return close(); }
  bool EndArray(size_t) { return close(); }

  /// The number of this line's tokens.
  uint32_t count() const { return static_cast<uint32_t>(tokens_.size() - first_); }

 private:
  struct OpenContainer {
    uint32_t index;
    bool is_noted;
  };

  bool add(Type type, std::string_view text = {}) {
    Token& token = tokens_.emplace_back();
    token.text = text;
    token.type = type;
    return count() <= kMaxTokens;
  }

  void note_key() {
    keys_.push_back(count());
    OpenContainer& object = open_[depth_ - 1];
    if (!std::exchange(object.is_noted, true)) objects_.push_back(object.index);
  }

  bool open(Type type) {
    if (depth_ == open_.size()) return false;
    open_[depth_++] = {count(), false};
    return add(type);
  }

  bool close() {
    const uint32_t start = open_[--depth_].index;
    tokens_[first_ + start].span = count() - start;
    return true;
  }

  Tokens& tokens_;
  std::vector<uint32_t>& keys_;
  std::vector<uint32_t>& objects_;
  size_t first_;
  std::array<OpenContainer, kMaxJsonDepth> open_;
  size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

[[noreturn]] void throw_syntax_error(std::string_view line, rapidjson::ParseResult result) {
  const size_t offset = result.Offset();
  if (result.Code() == rapidjson::kParseErrorTermination) {
    throw RecordError("nested deeper than the limit of ", kMaxJsonDepth, " levels");
  }
  if (offset >= trim_end(line).size()) {
    throw RecordError(
        "expected the rest of a record, found the end of the line; the stream is cut "
        "short, or a record is spread over several lines (use jq -c)");
  }
  throw RecordError("expected JSON, found ", excerpt(trim_end(line.substr(offset))), " at byte ",
                    offset + 1, ": ", rapidjson::GetParseError_En(result.Code()));
}

std::string describe(const Token& token) {
  switch (token.type) {
    case Type::kNull: return "null";
    case Type::kFalse: return "false";
    case Type::kTrue: return "true";
    case Type::kNumber: return std::string(token.text.substr(0, 40));
    case Type::kArray: return token.span == 1 ? "an empty list" : "a list";
    case Type::kObject: return "an object";
    default: return "the string " + excerpt(token.text);
  }
}

/// Like parse_number(), but takes the first sixteen digits of a long number in two steps.
std::optional<uint64_t> parse_hash(std::string_view text) {
  if (text.size() <= 16 || text.size() > 20) return parse_number(text);
  if (simd::first_set(~simd::within(simd::load_block(text.data()), '0', '9')) < 16)
    return std::nullopt;
  __uint128_t value =
      simd::eight_digits(text.data()) * 100'000'000 + simd::eight_digits(text.data() + 8);
  for (const char c : text.substr(16)) {
    if (!is_digit(c)) return std::nullopt;
    value = value * 10 + static_cast<unsigned>(c - '0');
  }
  return value > UINT64_MAX ? std::nullopt : std::optional<uint64_t>(value);
}

}  // namespace

void Parser::load(std::string_view text) {
  text_ = text;
  scratch_.assign(text);
  scratch_.append(sizeof(simd::Block), '\0');
  tokens_.clear();
  keys_.clear();
  objects_.clear();
  ends_.resize(1);
}

void Parser::add(std::string_view line) {
  if (!trim_start(line).starts_with('{')) {
    throw RecordError("expected a JSON object, found ", excerpt(trim(line)));
  }
  char* const copy = scratch_.data() + (line.data() - text_.data());
  copy[line.size()] = '\0';

  rapidjson::InsituStringStream input(copy);
  Tokenizer tokenizer(tokens_, keys_, objects_);
  rapidjson::ParseResult result =
      rapidjson::Reader()
          .Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag>(input,
                                                                                      tokenizer);
  if (!result.IsError() && input.Tell() < line.size()) {  // RapidJSON stops silently at a NUL.
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, input.Tell());
  }
  if (tokenizer.count() > kMaxTokens)
    throw RecordError("the record has more than the limit of ", with_commas(kMaxTokens),
                      " keys and values");
  if (result.IsError()) throw_syntax_error(line, result);
  ends_.push_back({tokens_.size(), keys_.size(), objects_.size()});

  // The line has no escaped non-UTF-8 bytes.
  if (std::memchr(copy, '\xee', line.size()) == nullptr) return;
  for (Token& token : std::span(tokens_).last(tokenizer.count())) {
    if (token.type != Type::kString) continue;
    char* text = copy + (token.text.data() - copy);
    token.text = {text, restore_bytes(text, token.text.size())};
  }
}

Document Parser::operator[](size_t index) {
  const End from = ends_[index];
  const End to = ends_[index + 1];
  Document document;
  document.text_ = text_;
  document.scratch_ = scratch_.data();
  document.tokens_ = {tokens_.data() + from.tokens, to.tokens - from.tokens};
  document.keys_ = {keys_.data() + from.keys, to.keys - from.keys};
  document.objects_ = {objects_.data() + from.objects, to.objects - from.objects};
  return document;
}

Document Parser::parse(std::string_view line) {
  load(line);
  add(line);
  return (*this)[0];
}

std::string_view Document::spelling(const Token& token) const {
  const auto start = static_cast<size_t>(token.text.data() - scratch_);
  if (token.type == Type::kNumber) return text_.substr(start, token.text.size());
  const std::string_view unescaped = text_.substr(start, token.text.size());
  size_t end = start + unescaped.size();
  if (text_[end] != '"' || unescaped.find('\\') != std::string_view::npos) {
    for (end = start; text_[end] != '"';) end += text_[end] == '\\' ? 2 : 1;
  }
  return text_.substr(start - 1, end - start + 2);
}

bool Value::boolean() const {
  if (token_->type != Type::kTrue && token_->type != Type::kFalse) fail("true or false");
  return token_->type == Type::kTrue;
}

uint64_t Value::parse_count_slow() const {
  if (is_number()) {
    if (const auto exact = parse_number(token_->text)) return *exact;
    // A long double holds every 64-bit number, so "1.2345e+18" keeps its digits.
    const long double value = std::strtold(std::string(token_->text).c_str(), nullptr);
    if (value >= 0x1p64L) return UINT64_MAX;
    if (value >= 0 && value == std::floor(value)) return static_cast<uint64_t>(value);
  }
  fail("a whole number from 0");
}

size_t Value::index_among(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, string());
  if (found != words.end()) return found - words.begin();
  std::string listed;
  for (const std::string_view word : words) {
    if (!word.empty()) listed += concat(listed.empty() ? "" : ", ", word);
  }
  fail("one of " + listed);
}

uint64_t Value::hash() const {
  constexpr uint64_t kExactInJq = uint64_t{1} << 53;
  const std::optional<uint64_t> value = parse_hash(token_->text);
  if (!value || (!is_string() && *value >= kExactInJq)) fail("a 64-bit number in a string");
  return *value;
}

void Value::fail_as_parent(size_t own_index) const {
  fail(own_index == 0 ? "-1" : concat("-1 or an index below ", own_index));
}

void Value::fail(std::string_view expected) const {
  // Only the root has no token before it, and the parser has seen that it is an object.
  const Token& before = token_[-1];
  throw RecordError("expected ", expected,
                    before.type == Type::kKey ? concat(" in \"", printable(before.text), "\"") : "",
                    ", found ", describe(*token_));
}

void throw_missing_field(std::string_view key) {
  throw RecordError("expected the field \"", key, "\", found none");
}

}  // namespace profpipe::stream
