#include "remarks/sarif.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "names/demangle/demangler.h"
#include "remarks/compare/fingerprint.h"
#include "remarks/set.h"
#include "stream/json_writer.h"

namespace profpipe::remarks {
namespace {

using stream::JsonWriter;

/// Why a remark is not a result. The log counts the remarks under these keys.
enum Omission : uint8_t { kNotMissed, kGone, kBookkeeping, kWithoutLocation, kInSystemHeaders };
constexpr std::array<std::string_view, 5> kOmissionKeys = {"notMissed", "gone", "bookkeeping",
                                                           "withoutLocation", "inSystemHeaders"};

bool is_absolute(std::string_view path) { return path.starts_with('/') || path.find(":/") == 1; }

std::string uri_of(std::string_view path) {
  std::string uri = !is_absolute(path) ? "" : path.starts_with('/') ? "file://" : "file:///";
  for (const char c : path) {
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~+").contains(c) ||
        (c == ':' && is_absolute(path))) {
      uri += c;
    } else {
      (uri += '%') += llvm::toHex(llvm::StringRef(&c, 1));
    }
  }
  return uri;
}

/// In SARIF's messages, "{0}" is a placeholder and "[text](target)" a link.
std::string escaped(std::string_view message) {
  const bool may_hold_link = message.find("](") != std::string_view::npos;
  std::string text;
  for (const char c : message) {
    if (c == '{' || c == '}') text += c;
    if (may_hold_link && (c == '[' || c == ']' || c == '\\')) text += '\\';
    text += c;
  }
  return text;
}

class Log {
 public:
  Log(const Options& options, const kind::Emission& emission)
      : options_(options),
        output_(emission.output),
        remarks_(emission.paths, emission.context.threads),
        demangler_({names::Style::kShort, ""}, emission.context.warn) {}

  void write() {
    index_remarks();
    json_.begin_object();
    json_.key("$schema").string("https://json.schemastore.org/sarif-2.1.0.json");
    json_.key("version").string("2.1.0");
    json_.key("runs").begin_array();
    json_.begin_object();
    json_.key("results").begin_array();
    remarks_.for_each([&](const Remark& remark) {
      if (const std::optional<Omission> omission = omission_of(remark)) {
        ++omitted_[*omission];
        return;
      }
      write_result(remark);
      if (text_.size() < io::kWriteSize) return;
      output_.write(text_.str());
      text_.clear();
    });
    json_.end_array();
    write_tool();
    write_omissions();
    json_.end_object();
    json_.end_array();
    json_.end_object();
    output_.write((text_ += '\n').str());
  }

 private:
  struct File {
    std::string uri;
    bool is_relative;
    bool is_system;
  };

  using Outcome = std::pair<Fingerprint, uint32_t>;  // With a line.

  Outcome outcome_of(const Remark& remark) {
    const SourceLocation at = remark.location.value_or(SourceLocation());
    return {fingerprint_(remark, file_of(at).uri, /*with_numbers=*/false), at.line};
  }

  void index_remarks() {
    remarks_.for_each([&](const Remark& remark) {
      if (remark.change == Change::kRemoved) {
        if (remark.is_missed()) removed_.insert(outcome_of(remark));
      } else if (remark.is_analysis() && remark.is_about_loop()) {
        reasons_.try_emplace({remark.function, {remark.name, remark.location}}, message_of(remark));
      }
    });
  }

  const File& file_of(const SourceLocation& location) {
    const std::string_view spelled = location.path.empty() ? location.file : location.path;
    const auto [known, is_new] = files_.try_emplace(spelled);
    if (is_new) {
      std::string path = source::relative_if_below(options_.prefix_map(spelled));
      // Elsewhere than in the checkout, the compiler's relative path is the better guess.
      if (is_absolute(path)) path = source::relative_if_below(options_.prefix_map(location.file));
      known->second = {uri_of(path), !is_absolute(path), source::is_system_path(path)};
    }
    return known->second;
  }

  std::optional<Omission> omission_of(const Remark& remark) {
    if (!remark.is_missed()) return kNotMissed;
    if (remark.change == Change::kRemoved) return kGone;
    if (remark.is_bookkeeping()) return kBookkeeping;
    if (!remark.location || remark.location->file.empty()) return kWithoutLocation;
    if (file_of(*remark.location).is_system) return kInSystemHeaders;
    return std::nullopt;
  }

  std::string message_of(const Remark& remark) {
    std::string text;
    for (const Argument& argument : remark.arguments)
      text += argument.is_symbol() ? demangler_(argument.value) : argument.value;
    return text.empty() ? std::string(remark.name) : text;
  }

  void write_message(std::string_view text) {
    json_.key("message").begin_object();
    json_.key("text").string(escaped(text));
    json_.end_object();
  }

  void write_physical_location(const SourceLocation& location) {
    const File& file = file_of(location);
    json_.key("physicalLocation").begin_object();
    json_.key("artifactLocation").begin_object();
    json_.key("uri").string(file.uri);
    if (file.is_relative) json_.key("uriBaseId").string("%SRCROOT%");
    json_.end_object();
    if (location.line > 0) {
      json_.key("region").begin_object();
      json_.key("startLine").number(location.line);
      if (location.column > 0) json_.key("startColumn").number(location.column);
      json_.end_object();
    }
    json_.end_object();
  }

  void write_location(const SourceLocation& location, std::string_view function) {
    json_.key("locations").begin_array();
    json_.begin_object();
    write_physical_location(location);
    json_.key("logicalLocations").begin_array();
    json_.begin_object();
    json_.key("kind").string("function");
    json_.key("fullyQualifiedName").string(demangler_(function));
    json_.key("decoratedName").string(function);
    json_.end_object();
    json_.end_array();
    json_.end_object();
    json_.end_array();
  }

  /// Returns the reasons as lines of text, because few tools show related locations at once.
  std::string write_reasons(const Remark& remark) {
    std::string lines;
    json_.key("relatedLocations").begin_array();
    for (const auto& [id, reason] : llvm::enumerate(remark.reasons)) {
      const auto found = reasons_.find({remark.function, reason});
      const std::string_view text =
          found == reasons_.end() ? reason.name : std::string_view(found->second);
      (lines += '\n') += text;
      if (!reason.location) continue;
      json_.begin_object();
      json_.key("id").number(id);
      write_physical_location(*reason.location);
      write_message(text);
      json_.end_object();
    }
    json_.end_array();
    return lines;
  }

  void write_result(const Remark& remark) {
    const std::string rule = concat(remark.pass, "/", remark.name);
    const Outcome outcome = outcome_of(remark);
    json_.new_line().begin_object();
    json_.key("ruleId").string(rule);
    json_.key("ruleIndex").number(rules_.add(rule).number);
    json_.key("level").string(remark.type == Type::kFailure ? "warning" : "note");
    if (remark.change == Change::kAdded)
      json_.key("baselineState").string(removed_.contains(outcome) ? "updated" : "new");
    write_location(remark.location.value_or(SourceLocation()), remark.function);
    const std::string reasons = remark.reasons.empty() ? "" : write_reasons(remark);
    write_message(message_of(remark) + reasons);
    json_.key("partialFingerprints").begin_object();
    json_.key("remark/v1")
        .string(concat(llvm::utohexstr(outcome.first.first, true, 16), ":",
                       ++occurrences_[outcome.first]));
    json_.end_object();
    if (remark.hotness) {
      json_.key("properties").begin_object();
      json_.key("hotness").number(*remark.hotness);
      json_.end_object();
    }
    json_.end_object();
  }

  void write_tool() {
    json_.new_line().key("tool").begin_object();
    json_.key("driver").begin_object();
    json_.key("name").string("profpipe");
    json_.key("version").string(PROFPIPE_VERSION);
    json_.key("rules").begin_array();
    for (uint32_t i = 0; i < rules_.size(); ++i) {
      json_.begin_object();
      json_.key("id").string(rules_[i]);
      json_.end_object();
    }
    json_.end_array();
    json_.end_object();
    json_.end_object();
  }

  void write_omissions() {
    json_.key("properties").begin_object();
    json_.key("remarksLeftOut").begin_object();
    for (size_t i = 0; i < omitted_.size(); ++i) json_.key(kOmissionKeys[i]).number(omitted_[i]);
    json_.end_object();
    json_.end_object();
  }

  const Options& options_;
  io::Output& output_;
  Set remarks_;
  names::Demangler demangler_;
  Fingerprinter fingerprint_;
  std::set<Outcome> removed_;
  std::map<std::pair<std::string_view, Reason>, std::string> reasons_;  // By function.
  std::map<std::string_view, File> files_;

  stream::Buffer text_;
  JsonWriter json_{text_};
  names::StringTable rules_;
  llvm::DenseMap<Fingerprint, uint32_t> occurrences_;
  std::array<size_t, kOmissionKeys.size()> omitted_ = {};
};

}  // namespace

void emit_sarif(const Options& options, const kind::Emission& emission) {
  Log(options, emission).write();
}

}  // namespace profpipe::remarks
