#include "names/demangle/structure.h"

#include "names/demangle/itanium_tree.h"
#include "names/demangle/rust.h"
#include "names/suffix.h"

namespace profpipe::names {
namespace {

using itanium::Node;

/// An argument list is truncated at this size, so names that differ only beyond it compare equal.
constexpr size_t kMaxPieceSize = 16 << 10;

/// Splits demangled text at each "::" outside brackets, for schemes that have no syntax tree.
Structure split_text(std::string_view text) {
  Structure structure;
  structure.parts.emplace_back();
  size_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (depth == 0 && text.substr(i).starts_with("::")) {
      if (!text.substr(++i).starts_with(":<"))
        structure.parts.emplace_back();  // Rust's "f::<T>" is one part.
      continue;
    }
    Structure::Part& part = structure.parts.back();
    const bool opens = c == '<' && !part.name.starts_with("operator");
    const bool closes = c == '>' && depth > 0 && text[i - 1] != '-';
    depth -= closes ? 1 : 0;
    if (depth > 0) {
      part.arguments += c;
    } else if (!opens && !closes) {
      part.name += c;
    }
    depth += opens ? 1 : 0;
  }
  return structure;
}

}  // namespace

class StructureParser::Walker {
 public:
  bool walk(std::string_view name, bool details, Structure& into) {
    const Node* tree = parser_.parse(name);
    if (tree == nullptr) return false;
    details_ = details;
    into_ = &into;
    variant_.clear();
    into.signature = add_parts(*tree);
    into.signature += variant_;
    return true;
  }

 private:
  template <typename Kind>
  static const Kind& as(const Node& node) {
    return static_cast<const Kind&>(node);
  }

  std::string text(const Node& node) {
    printer_.start(kMaxPieceSize);
    node.print(printer_);
    return std::string(printer_.text());
  }

  std::string text(itanium::NodeArray nodes) {
    return details_ ? text(itanium::NodeArrayNode(nodes)) : "";
  }

  void add_arguments(const std::string& arguments) {
    std::string& all = into_->parts.back().arguments;
    all += all.empty() || arguments.empty() ? arguments : ", " + arguments;
  }

  std::string add_function(const itanium::FunctionEncoding& function) {
    add_parts(*function.getName());
    if (!details_) return "";
    return text(function.getParams()) +
           ((function.getCVQuals() & itanium::QualConst) != 0 ? " const this" : "") +
           (function.getRefQual() == itanium::FrefQualRValue ? " && this" : "");
  }

  /// Returns the signature, if `node` is a function.
  std::string add_parts(const Node& node) {
    std::string signature;
    switch (node.getKind()) {
      case Node::KFunctionEncoding: return add_function(as<itanium::FunctionEncoding>(node));
      case Node::KAbiTagAttr: return add_parts(*as<itanium::AbiTagAttr>(node).Base);
      case Node::KSpecialName:
        as<itanium::SpecialName>(node).match([&](std::string_view special, const Node* child) {
          into_->special += special;
          signature = add_parts(*child);
        });
        break;
      case Node::KNestedName:
        add_parts(*as<itanium::NestedName>(node).Qual);
        add_parts(*as<itanium::NestedName>(node).Name);
        break;
      case Node::KLocalName:
        add_arguments(add_parts(*as<itanium::LocalName>(node).Encoding));
        add_parts(*as<itanium::LocalName>(node).Entity);
        break;
      case Node::KNameWithTemplateArgs: {
        const auto& instance = as<itanium::NameWithTemplateArgs>(node);
        add_parts(*instance.Name);
        as<itanium::TemplateArgs>(*instance.TemplateArgs)
            .match([&](itanium::NodeArray list, const Node*) { add_arguments(text(list)); });
        break;
      }
      case Node::KClosureTypeName:
        as<itanium::ClosureTypeName>(node).match(
            [&](auto, auto, itanium::NodeArray parameters, auto, std::string_view count) {
              into_->parts.push_back({"'lambda'", std::string(count)});
              add_arguments(text(parameters));
            });
        break;
      case Node::KCtorDtorName:
        as<itanium::CtorDtorName>(node).match(
            [&](auto, auto, int variant) { variant_ = " variant" + std::to_string(variant); });
        [[fallthrough]];
      default: into_->parts.push_back({text(node), ""});
    }
    return signature;
  }

  itanium::Parser parser_;
  itanium::BoundedPrinter printer_;
  bool details_ = true;
  Structure* into_ = nullptr;
  std::string variant_;
};

StructureParser::StructureParser() : walker_(std::make_unique<Walker>()) {}
StructureParser::~StructureParser() = default;

Structure StructureParser::parse(std::string_view name, bool details) {
  name = without_suffixes(name);
  Structure structure;
  if (is_itanium(name) && name.size() <= kStackSafeLength && !demangle_legacy_rust(name) &&
      walker_->walk(name.substr(0, name.find('.')), details, structure)) {
    return structure;
  }
  std::string text;
  if (builtin_.demangle(name, text) != Outcome::kDemangled) return split_text(name);
  structure = split_text(text);
  if (!details) return structure;
  // Each crate that uses a generic function of Rust has its own copy, which only this tells apart.
  name = name.substr(0, name.find('.'));
  for (const auto& [offset, crate] : possible_crate_endings(name)) {
    if (builtin_.demangle(name.substr(0, offset), text) == Outcome::kDemangled)
      structure.signature = crate;
  }
  return structure;
}

}  // namespace profpipe::names
