#include "names/demangle/builtin.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/MicrosoftDemangle.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>

#include "names/demangle/rust.h"
#include "support/error.h"
#include "support/text.h"

namespace profpipe::names {
namespace {

using Text = std::optional<std::string>;

constexpr std::string_view kImport = "__imp_";

/// Mach-O puts another underscore before every symbol.
bool has_prefix(std::string_view name, char letter) {
  return (consume(name, "__") || consume(name, "_")) && name.starts_with(letter);
}

/// Returns a copy rather than a view, because the D demangler reads the NUL after its argument.
std::string with_one_underscore(std::string_view name) {
  return std::string(name.substr(name.starts_with("__") ? 1 : 0));
}

Text take_c_string(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text == nullptr ? Text() : Text(text);
}

/// Whether `name` is certain to demangle within the stack and size limits. The bound assumes that
/// each back reference at most doubles the text before it.
bool is_safe_in_process(std::string_view name) {
  if (name.size() > kStackSafeLength) return false;
  if (!consume(name, kImport)) consume(name, ".");
  if (is_itanium(name)) return true;
  const auto references = name.starts_with('?')
                              ? std::ranges::count_if(name, is_digit)
                              : std::ranges::count(name, has_prefix(name, 'R') ? 'B' : 'Q');
  return std::ldexp(name.size(), static_cast<int>(references)) < 0x1p24;
}

/// Replaces the template arguments after a name with "<...>". Rust's "<T as Trait>::f" is left
/// alone.
std::string fold_arguments(std::string_view text) {
  std::string folded;
  size_t depth = 0;
  char before = ' ';
  for (const char c : text) {
    if (depth > 0) {
      depth += c == '<' ? 1 : 0;
      depth -= c == '>' && before != '-' ? 1 : 0;
    } else if (c == '<' && std::string_view(" <&([").find(before) == std::string_view::npos &&
               !folded.ends_with("operator") && !folded.ends_with("operator<")) {
      folded += "<...>";
      depth = 1;
    } else {
      folded += c;
    }
    before = c;
  }
  return folded;
}

void elide_middle(std::string& text, size_t start) {
  if (text.size() - start <= kShortWidth) return;
  size_t from = start + kShortWidth / 3;
  size_t to = text.size() - (kShortWidth - kShortWidth / 3 - 3);
  while (from > start && (text[from] & 0xc0) == 0x80) --from;  // Keep characters whole.
  while (to < text.size() && (text[to] & 0xc0) == 0x80) ++to;
  text.replace(from, to - from, "...");
}

std::string with_suffix(const std::string& text, std::string_view suffix) {
  return suffix.empty() ? text : concat(text, " (", suffix, ")");
}

Text demangle_microsoft(std::string_view name, Style style) {
  llvm::ms_demangle::Demangler demangler;
  const llvm::ms_demangle::SymbolNode* symbol = demangler.parse(name);
  if (demangler.Error || symbol == nullptr || (!name.empty() && name.front() != '.'))
    return std::nullopt;
  if (style == Style::kFull || symbol->Name == nullptr)
    return with_suffix(symbol->toString(), name);
  if (style == Style::kShort) {
    using namespace llvm::ms_demangle;
    const auto terse =
        OutputFlags(OF_NoCallingConvention | OF_NoTagSpecifier | OF_NoAccessSpecifier |
                    OF_NoMemberType | OF_NoReturnType);  // NOLINT
    std::string text = with_suffix(symbol->toString(terse), name);
    if (fold_arguments(text).size() <= kShortWidth) return text;
  }
  return symbol->Name->toString();
}

/// As in rustc's own output, ThinLTO's ".llvm.N" is left out.
Text demangle_rust(std::string_view name, Style style) {
  const bool is_v0 = has_prefix(name, 'R');
  const std::string_view stem = is_v0 ? name.substr(0, name.find('.')) : legacy_rust_stem(name);
  Text text = is_v0 ? take_c_string(llvm::rustDemangle(with_one_underscore(stem)))
                    : demangle_legacy_rust(stem);
  if (!text) return text;
  const std::string_view suffix =
      name.substr(0, name.find(".llvm.", stem.size())).substr(stem.size());
  return style == Style::kNoParams ? text : with_suffix(*text, suffix);
}

}  // namespace

bool may_be_mangled(std::string_view word) {
  if (!consume(word, kImport)) consume(word, ".");
  return is_itanium(word) || word.starts_with('?') || has_prefix(word, 'R') ||
         has_prefix(word, 'D');
}

std::string shortened(std::string_view demangled) {
  std::string text =
      demangled.size() <= kShortWidth ? std::string(demangled) : fold_arguments(demangled);
  elide_middle(text, 0);
  return text;
}

BuiltinDemangler::BuiltinDemangler(Style style)
    : style_(style), worker_([this](std::string_view name) {
        std::string text;
        const Outcome outcome = demangle_unguarded(name, text);
        return text += static_cast<char>(outcome);
      }) {}

Outcome BuiltinDemangler::demangle(std::string_view name, std::string& out) {
  if (!may_be_mangled(name)) return Outcome::kNotMangled;
  if (is_safe_in_process(name)) return demangle_unguarded(name, out);

  // The time limit is several times what the largest allowed output takes, so the result does not
  // depend on the speed of the machine.
  const Text answer = worker_.call(name, std::chrono::microseconds(max_demangled_size(name) / 16));
  if (!answer) return Outcome::kTooLarge;
  out.append(*answer, 0, answer->size() - 1);
  return static_cast<Outcome>(answer->back());
}

Outcome BuiltinDemangler::demangle_unguarded(std::string_view name, std::string& out) {
  const size_t start = out.size();
  if (consume(name, kImport)) {
    out += "import thunk for ";
  } else if (consume(name, ".")) {  // A leading dot marks an entry point on AIX and old PowerPC.
    out += '.';
  }
  const Outcome outcome = demangle_bare(name, out);
  if (outcome != Outcome::kDemangled) out.resize(start);
  if (style_ == Style::kShort) elide_middle(out, start);
  return outcome;
}

Outcome BuiltinDemangler::demangle_bare(std::string_view name, std::string& out) {
  const Text text = name.starts_with('?') ? demangle_microsoft(name, style_)
                    : has_prefix(name, 'D')
                        ? take_c_string(llvm::dlangDemangle(with_one_underscore(name)))
                        : demangle_rust(name, style_);
  if (!text) return is_itanium(name) ? itanium_.demangle(name, style_, out) : Outcome::kNotMangled;
  if (text->size() > max_demangled_size(name)) return Outcome::kTooLarge;
  out += style_ == Style::kShort ? fold_arguments(*text) : *text;
  return Outcome::kDemangled;
}

}  // namespace profpipe::names
