#include "names/demangle/demangler.h"

#include "process/line_filter.h"

namespace profpipe::names {
namespace {

/// Some programs take each of these for the end of a line, which would shift their answers.
bool fits_a_line(std::string_view name) {
  return !name.empty() &&
         name.find_first_of(std::string_view("\n\r\0", 3)) == std::string_view::npos;
}

}  // namespace

Demangler::Demangler(const DemangleOptions& options, Warn warn)
    : command_(options.command),
      builtin_(options.style.value_or(Style::kFull)),
      warn_(std::move(warn)) {}

void Demangler::answer_all() {
  if (is_outside()) return ask_command();
  while (answers_.size() < names_.size()) {
    const std::string_view name = names_[answers_.size()];
    scratch_.clear();
    append(name, scratch_);
    answers_.push_back(scratch_ == name ? name : names_.keep(scratch_));
  }
}

void Demangler::append(std::string_view name, std::string& out) {
  const Outcome outcome = builtin_.demangle(name, out);
  if (outcome == Outcome::kTooLarge)
    warn_(excerpt(name) + " stays mangled: it expands or nests past the limit");
  if (outcome != Outcome::kDemangled) out += name;
}

void Demangler::ask_command() {
  std::vector<std::string_view> questions;
  for (size_t i = answers_.size(); i < names_.size(); ++i) {
    if (fits_a_line(names_[i])) questions.push_back(names_[i]);
  }
  const std::vector<std::string> answers = process::filter_lines(command_, questions);
  for (auto next = answers.begin(); answers_.size() < names_.size();) {
    const std::string_view name = names_[answers_.size()];
    const std::string_view answer = fits_a_line(name) ? std::string_view(*next++) : name;
    answers_.push_back(answer.empty() ? name : names_.keep(answer));
  }
}

void Demangler::trim() {
  if (names_.bytes() <= kCacheBytes) return;
  names_.clear();
  answers_.clear();
}

}  // namespace profpipe::names
