#include "stream/demangle.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace profpipe::stream {
namespace {

/// How much of the stream one run of an outside demangler serves.
constexpr size_t kBatchBytes = size_t{32} << 20;

}  // namespace

DemanglingCopier::DemanglingCopier(Writer& writer, const names::DemangleOptions& options,
                                   GuidNames* guids, const Warn& warn)
    : writer_(writer),
      warnings_(warn),
      demangler_(options, std::ref(warnings_)),
      guids_(guids),
      replaces_(options.style || demangler_.is_outside()) {}

void DemanglingCopier::plan(const Document& document, Value object, const char* line) {
  std::optional<Value> function;
  std::optional<Value> guid;
  std::optional<Member> demangled;
  for (const Member member : object.members()) {
    if (member.key == "function" && member.value.is_string()) function = member.value;
    if (member.key == "guid" && !member.value.is_null()) guid = member.value;
    if (member.key == "demangled") demangled = member;
  }
  if (!function && (!guid || guids_ == nullptr)) return;
  const std::optional<std::string_view> name =
      function ? function->string() : guids_->find(guid->hash());
  if (!name) return;

  const auto add_hole = [&](const char* start, size_t size, Hole::Kind kind) {
    holes_.push_back({pending_.size() + (start - line), size, kind, names_.size(), name->size()});
    names_ += *name;
    if (demangler_.is_outside()) demangler_.want(*name);
  };
  if (function && demangled && demangled->value.is_string()) {
    const std::string_view old = document.spelling(demangled->value.token());
    if (replaces_) add_hole(old.data(), old.size(), Hole::Kind::kValue);
  } else if (function && demangled && demangled->value.is_null()) {
    const std::string_view key = document.spelling((&demangled->value.token())[-1]);
    add_hole(std::strchr(key.data() + key.size(), 'n'), std::strlen("null"), Hole::Kind::kValue);
  } else {
    const std::string_view anchor = document.spelling((function ? function : guid)->token());
    add_hole(anchor.data() + anchor.size(), 0,
             function ? Hole::Kind::kDemangledField : Hole::Kind::kBothFields);
  }
}

void DemanglingCopier::copy(const Record& record) {
  const Document document = record.document();
  const size_t first_hole = holes_.size();
  for (const uint32_t place : document.conventional_objects()) {
    plan(document, Value(&document.tokens()[place]), record.text().data());
  }
  std::ranges::sort(std::span(holes_).subspan(first_hole), {}, &Hole::start);
  pending_ += record.text();
  pending_ += '\n';
  if (!demangler_.is_outside() || pending_.size() > kBatchBytes) write_pending();
}

void DemanglingCopier::write_pending() {
  size_t copied = 0;
  for (const Hole& hole : holes_) {
    const std::string_view name = names_.substr(hole.name_start, hole.name_size);
    out_ += pending_.slice(copied, hole.start);
    if (hole.kind == Hole::Kind::kBothFields) append_quoted(out_ += ",\"function\":", name);
    if (hole.kind != Hole::Kind::kValue) out_ += ",\"demangled\":";
    append_quoted(out_, demangler_(name));
    copied = hole.start + hole.size;
  }
  out_ += pending_.substr(copied);
  writer_.verbatim(out_.str());
  for (Buffer* buffer : {&pending_, &names_, &out_}) buffer->clear();
  holes_.clear();
  demangler_.trim();
}

void DemanglingCopier::finish() {
  write_pending();
  warnings_.finish("names stay mangled");
}

}  // namespace profpipe::stream
