#include "remarks/yaml/writer.h"

#include <llvm/Support/YAMLParser.h>
#include <llvm/Support/YAMLTraits.h>

namespace profpipe::remarks {
namespace {

constexpr size_t kValueColumn = 17;  // Counted from the start of the key.
constexpr size_t kWrapColumn = 70;

size_t column_of(const std::string& out) { return out.size() - (out.rfind('\n') + 1); }

/// Non-ASCII bytes are copied unchanged, because a YAML escape denotes a character and not a byte.
void append_scalar(std::string_view text, std::string& out, bool in_flow = false) {
  using llvm::yaml::QuotingType;
  QuotingType quoting = llvm::yaml::needsQuotes(text);
  if (in_flow && text.find(',') != std::string_view::npos)
    quoting = std::max(quoting, QuotingType::Single);
  if (quoting == QuotingType::None) {
    out += text;
    return;
  }
  const char quote = quoting == QuotingType::Double ? '"' : '\'';
  out += quote;
  for (const char c : text) {
    if (quoting == QuotingType::Double && (c & 0x80) == 0) {
      out += llvm::yaml::escape({&c, 1});
    } else {
      out.append(c == '\'' ? 2 : 1, c);
    }
  }
  out += quote;
}

void append_key(std::string_view key, std::string& out) {
  append_scalar(key, out);
  out += ':';
  out.append(key.size() + 1 < kValueColumn ? kValueColumn - key.size() - 1 : 1, ' ');
}

void append_field(std::string_view key, std::string_view value, std::string& out) {
  append_key(key, out);
  append_scalar(value, out);
  out += '\n';
}

void append_location(const SourceLocation& location, std::string& out) {
  append_key("DebugLoc", out);
  const size_t margin = column_of(out) + 2;
  out += "{ File: ";
  append_scalar(location.file, out, true);
  for (const auto& [key, value] :
       {std::pair("Line: ", location.line), std::pair("Column: ", location.column)}) {
    out += ", ";
    if (column_of(out) > kWrapColumn) out.append(1, '\n').append(margin, ' ');
    out.append(key).append(std::to_string(value));
  }
  out += " }\n";
}

}  // namespace

void append_yaml(const Remark& remark, std::string& out) {
  out.append("--- !").append(kYamlTags[static_cast<size_t>(remark.type)]) += '\n';
  append_field("Pass", remark.pass, out);
  append_field("Name", remark.name, out);
  if (remark.location) append_location(*remark.location, out);
  append_field("Function", remark.function, out);
  if (remark.hotness) {
    append_key("Hotness", out);
    out.append(std::to_string(*remark.hotness)) += '\n';
  }
  if (!remark.arguments.empty()) out += "Args:\n";
  for (const Argument& argument : remark.arguments) {
    append_field(argument.key, argument.value, out += "  - ");
    if (argument.location) append_location(*argument.location, out += "    ");
  }
  out += "...\n";
}

}  // namespace profpipe::remarks
