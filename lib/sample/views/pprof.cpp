#include "sample/views/pprof.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "io/bytes.h"
#include "names/string_table.h"

namespace profpipe::sample {
namespace {

/// A protocol buffer. The callers' field numbers are those of pprof's profile.proto.
class Message {
 public:
  Message& number(uint32_t field, uint64_t value) {
    io::append_uleb(bytes_, field << 3);
    io::append_uleb(bytes_, value);
    return *this;
  }
  Message& bytes(uint32_t field, std::string_view value) {
    io::append_uleb(bytes_, field << 3 | 2);
    io::append_uleb(bytes_, value.size());
    bytes_ += value;
    return *this;
  }
  Message& message(uint32_t field, const Message& value) { return bytes(field, value.bytes_); }
  const std::string& encoded() const { return bytes_; }

 private:
  std::string bytes_;
};

class Encoder {
 public:
  Encoder(const names::Pool& pool, const symbols::Definitions& definitions, bool has_lines)
      : pool_(pool), definitions_(definitions), has_lines_(has_lines) {
    constexpr uint32_t kSampleType = 1;
    constexpr uint32_t kMapping = 3;
    text("");
    const uint32_t type = text("samples");
    profile_.message(kSampleType, Message().number(1, type).number(2, text("count")));
    // It says that functions, files and lines are all there, so pprof looks for no binary.
    profile_.message(kMapping,
                     Message().number(1, 1).number(7, 1).number(8, 1).number(9, 1).number(10, 1));
  }

  void add(const Function& function) {
    constexpr uint32_t kSample = 2;
    std::string stack;
    for (const Count& count : function.counts) {
      if (!count.is_line() || count.value == 0) continue;
      stack.clear();
      Location at = count.location;
      for (uint32_t i = count.body; i != kNoBody; i = function.bodies[i].parent) {
        const Body& body = function.bodies[i];
        io::append_uleb(stack, location(body.name, std::exchange(at, body.site)));
      }
      for (const Frame& frame : llvm::reverse(function.callers))
        io::append_uleb(stack, location(frame.name, frame.site));
      profile_.message(
          kSample, Message().bytes(1, stack).number(2, std::min<uint64_t>(count.value, INT64_MAX)));
    }
  }

  std::string finish() {
    constexpr uint32_t kStringTable = 6;
    for (uint32_t i = 0; i < strings_.size(); ++i) profile_.bytes(kStringTable, strings_[i]);
    return io::gzip(profile_.encoded());
  }

 private:
  uint32_t text(std::string_view value) { return strings_.add(value).number; }

  uint32_t function(Name name, const symbols::Definition* definition) {
    constexpr uint32_t kFunction = 5;
    const auto [id, is_new] = functions_.try_emplace(index(name), functions_.size() + 1);
    if (!is_new) return id->second;
    const uint32_t symbol =
        text(definition != nullptr && !pool_.has_text(name) ? std::string(definition->name)
                                                            : pool_.label(name));
    Message message;
    message.number(1, id->second);
    message.number(2, pool_.demangled(name).empty() ? symbol : text(pool_.demangled(name)));
    message.number(3, symbol);
    if (definition != nullptr)
      message.number(4, text(definition->file)).number(5, definition->line);
    profile_.message(kFunction, message);
    return id->second;
  }

  uint32_t location(Name name, Location at) {
    constexpr uint32_t kLocation = 4;
    const auto [id, is_new] =
        locations_.try_emplace({index(name), at.offset}, locations_.size() + 1);
    if (!is_new) return id->second;
    const symbols::Definition* definition = definitions_.find(pool_.guid(name));
    const uint32_t line = definition == nullptr ? at.offset
                          : has_lines_          ? definition->line_at(at.offset)
                                                : definition->line;
    const Message place = Message().number(1, function(name, definition)).number(2, line);
    profile_.message(kLocation, Message().number(1, id->second).number(2, 1).message(4, place));
    return id->second;
  }

  const names::Pool& pool_;
  const symbols::Definitions& definitions_;
  bool has_lines_;
  Message profile_;
  names::StringTable strings_;
  llvm::DenseMap<uint32_t, uint32_t> functions_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> locations_;
};

}  // namespace

std::string encode_pprof(const Profile& profile, const names::Pool& pool,
                         const symbols::Definitions& definitions) {
  Encoder encoder(pool, definitions, (profile.flags & kProbes) == 0);
  for (const Function& function : profile.functions) encoder.add(function);
  return encoder.finish();
}

}  // namespace profpipe::sample
