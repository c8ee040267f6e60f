#include "remarks/gcc/parser.h"

#include <llvm/ADT/StringMap.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace profpipe::remarks::gcc {
namespace {

constexpr size_t kMaxDepth = 256;
constexpr size_t kMaxRecordBytes = size_t{64} << 20;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON asks for these names.

/// An input as one of RapidJSON's streams.
class Bytes {
 public:
  using Ch = char;

  explicit Bytes(io::Input& input) : input_(input) { refill(); }

  char Peek() const { return position_ < block_.size() ? block_[position_] : '\0'; }
  char Take() {
    const char c = Peek();
    if (++position_ >= block_.size()) refill();
    return c;
  }
  size_t Tell() const { return offset_ + position_; }

  // These are needed only to compile RapidJSON's code for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }

  bool at_end() const { return block_.empty(); }
  void note_end_of_record() { end_of_record_ = Tell(); }

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw Error(input_.name(), ", byte ", Tell(), ": ", parts...);
  }

 private:
  void refill() {
    input_.consume(block_.size());
    offset_ += block_.size();
    position_ = 0;
    block_ = input_.peek(1);
    if (offset_ > end_of_record_ + kMaxRecordBytes)
      fail("a record is longer than the limit of ", kMaxRecordBytes >> 20, " MiB");
  }

  io::Input& input_;
  std::string_view block_;
  size_t position_ = 0;
  size_t offset_ = 0;  // Of the block.
  size_t end_of_record_ = 0;
};

/// What a list or an object of the file stands for.
enum class Part : uint8_t {
  kIgnored,
  kRoot,
  kVersion,
  kPasses,
  kPass,
  kRecords,
  kRecord,
  kMessage,
  kItem,
  kChain,
  kLink,
  kLocation,
  kEmitter,
  kCount,
};

struct Child {
  Part parent;
  std::string_view key;  // Empty in a list.
  bool is_list;
  Part part;
};

constexpr std::array kChildren = std::to_array<Child>({
    {Part::kRecords, "", false, Part::kRecord},
    {Part::kRecord, "location", false, Part::kLocation},
    {Part::kRecord, "impl_location", false, Part::kEmitter},
    {Part::kRecord, "count", false, Part::kCount},
    {Part::kRecord, "message", true, Part::kMessage},
    {Part::kRecord, "inlining_chain", true, Part::kChain},
    {Part::kRecord, "children", true, Part::kRecords},
    {Part::kMessage, "", false, Part::kItem},
    {Part::kItem, "location", false, Part::kLocation},
    {Part::kChain, "", false, Part::kLink},
    {Part::kLink, "site", false, Part::kLocation},
    {Part::kPasses, "", false, Part::kPass},
    {Part::kPass, "children", true, Part::kPasses},
});

class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
 public:
  Handler(Bytes& bytes, const std::function<void(Record&)>& visit) : bytes_(bytes), visit_(visit) {}

  bool StartObject() { return open(false); }
  bool StartArray() { return open(true); }
  bool EndObject(size_t /*size*/) { return close(); }
  bool EndArray(size_t /*size*/) { return close(); }

  bool Key(const char* text, size_t size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }

  bool String(const char* text, size_t size, bool /*copy*/) {
    take_string({text, size});
    return true;
  }

  bool Uint(unsigned value) { return Uint64(value); }
  bool Uint64(uint64_t value) {
    if (part() == Part::kCount && key_ == "value") record().count = value;
    if (part() == Part::kLocation && value <= UINT32_MAX) {
      if (key_ == "line") location_->line = value;
      if (key_ == "column") location_->column = value;
    }
    return true;
  }

  /// A large count may be written as "1.07374e+09".
  bool Double(double value) {
    return value < 0 || value >= 0x1p64 || Uint64(static_cast<uint64_t>(value));
  }

  bool has_records() const { return items_of_root_ >= 3; }

 private:
  struct Pass {
    std::string id;
    std::string name;
  };

  Part part() const { return parts_.empty() ? Part::kIgnored : parts_.back(); }
  Record& record() { return records_.back(); }

  Part part_of_child(bool is_list) {
    if (parts_.empty()) return is_list ? Part::kRoot : Part::kIgnored;
    if (part() == Part::kRoot) {
      constexpr std::array kItems = {Part::kVersion, Part::kPasses, Part::kRecords, Part::kIgnored};
      return kItems[std::min(items_of_root_++, kItems.size() - 1)];
    }
    const auto* child = std::ranges::find_if(kChildren, [&](const Child& one) {
      return one.parent == part() && one.is_list == is_list && (one.key.empty() || one.key == key_);
    });
    return child == kChildren.end() ? Part::kIgnored : child->part;
  }

  bool open(bool is_list) {
    if (parts_.size() == kMaxDepth)
      bytes_.fail("nested deeper than the limit of ", kMaxDepth, " levels");
    const Part child = part_of_child(is_list);
    if (child == Part::kPass) passes_.emplace_back();
    if (child == Part::kRecord) records_.emplace_back();
    if (child == Part::kItem) record().message.emplace_back();
    if (child == Part::kLink) record().chain.emplace_back();
    if (child == Part::kLocation) {
      location_ = part() == Part::kItem   ? &record().message.back().location
                  : part() == Part::kLink ? &record().chain.back().site
                                          : &record().location;
    }
    parts_.push_back(child);
    return true;
  }

  bool close() {
    if (part() == Part::kPass) {
      pass_names_[passes_.back().id] = passes_.back().name;
      passes_.pop_back();
    } else if (part() == Part::kRecord) {
      if (record().kind.empty()) bytes_.fail("expected a record with a \"kind\"");
      record().is_nested = records_.size() > 1;
      visit_(record());
      records_.pop_back();
      bytes_.note_end_of_record();
    }
    parts_.pop_back();
    return true;
  }

  void take_string(std::string_view text) {
    const auto field = [&](std::string_view key, std::string& target) {
      if (key_ == key) target = text;
    };
    const auto item = [&](std::string_view key, Item::Type type) {
      if (key_ == key) record().message.back().type = type;
      field(key, record().message.back().text);
    };
    switch (part()) {
      case Part::kVersion:
        if (key_ == "format" && text != "1")
          bytes_.fail("expected format 1 of GCC's optimization record, found ", excerpt(text));
        return;
      case Part::kPass: field("id", passes_.back().id); return field("name", passes_.back().name);
      case Part::kRecord:
        if (key_ == "pass") record().pass = pass_names_.lookup(text);
        field("kind", record().kind);
        return field("function", record().function);
      case Part::kMessage: return record().message.push_back({.text = std::string(text)});
      case Part::kItem:
        item("symtab_node", Item::Type::kFunction);
        item("stmt", Item::Type::kStatement);
        return item("expr", Item::Type::kExpression);
      case Part::kLink: return field("fndecl", record().chain.back().function);
      case Part::kLocation:
        if (key_ == "line" || key_ == "column")
          bytes_.fail("expected a number in \"", key_, "\", found the string ", excerpt(text));
        return field("file", location_->file);
      case Part::kEmitter: return field("function", record().emitter);
      case Part::kCount: return field("quality", record().quality);
      default: return;
    }
  }

  Bytes& bytes_;
  const std::function<void(Record&)>& visit_;
  std::string key_;
  size_t items_of_root_ = 0;
  llvm::StringMap<std::string> pass_names_;  // By id.

  // These hold what is open, from the outermost.
  std::vector<Part> parts_;
  std::vector<Pass> passes_;
  std::vector<Record> records_;
  Location* location_ = nullptr;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

void parse(io::Input& input, const std::function<void(Record&)>& visit) {
  if (input.peek(kByteOrderMark.size()).starts_with(kByteOrderMark))
    input.consume(kByteOrderMark.size());
  for (Bytes bytes(input); !bytes.at_end(); rapidjson::SkipWhitespace(bytes)) {
    Handler handler(bytes, visit);
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<rapidjson::kParseStopWhenDoneFlag>(bytes, handler);
    if (result.IsError() && bytes.at_end()) bytes.fail("GCC's optimization record is cut short");
    if (result.IsError()) bytes.fail("expected JSON: ", rapidjson::GetParseError_En(result.Code()));
    if (!handler.has_records()) bytes.fail("expected a list of GCC's version, passes and records");
  }
}

}  // namespace profpipe::remarks::gcc
