#include "names/demangle/itanium.h"

#include "names/demangle/itanium_tree.h"

namespace profpipe::names {

const itanium::Node* itanium::Parser::parse(std::string_view name, bool with_parameters) {
  parser_.reset(name.data(), name.data() + name.size());
  // reset() does not clear these lists, which point into the previous tree after a failed parse.
  parser_.ForwardTemplateRefs.clear();
  parser_.OuterTemplateParams.clear();
  return parser_.parse(with_parameters);
}

namespace {

using itanium::Node;

/// A printer that omits template arguments, return types, ABI tags and, optionally, parameters.
class FoldingPrinter : public itanium::BoundedPrinter {
 public:
  bool folds_parameters = false;

  void printLeft(const Node& node) override {
    if (node.getKind() == Node::KTemplateArgs) {
      *this += "<...>";
    } else if (node.getKind() == Node::KAbiTagAttr) {
      BoundedPrinter::printLeft(*static_cast<const itanium::AbiTagAttr&>(node).Base);
    } else if (node.getKind() == Node::KFunctionEncoding) {
      static_cast<const itanium::FunctionEncoding&>(node).getName()->print(*this);
    } else if (node.getKind() == Node::KClosureTypeName && folds_parameters) {
      static_cast<const itanium::ClosureTypeName&>(node).match(
          [&](auto, auto, auto, auto, std::string_view count) {
            *this << "'lambda" << count << "'";
          });
    } else {
      BoundedPrinter::printLeft(node);
    }
  }

  void printRight(const Node& node) override {
    if (node.getKind() != Node::KFunctionEncoding) return BoundedPrinter::printRight(node);
    const auto& function = static_cast<const itanium::FunctionEncoding&>(node);
    if (folds_parameters && !function.getParams().empty()) {
      *this += "(...)";
      return;
    }
    BoundedPrinter::printRight(
        itanium::FunctionEncoding(nullptr, function.getName(), function.getParams(), nullptr,
                                  nullptr, function.getCVQuals(), function.getRefQual()));
  }
};

}  // namespace

struct ItaniumDemangler::State {
  itanium::Parser parser;
  itanium::BoundedPrinter whole;
  FoldingPrinter folding;
};

ItaniumDemangler::ItaniumDemangler() : state_(std::make_unique<State>()) {}
ItaniumDemangler::~ItaniumDemangler() = default;

Outcome ItaniumDemangler::demangle(std::string_view name, Style style, std::string& out) {
  const Node* tree = state_->parser.parse(name, style != Style::kNoParams);
  if (tree == nullptr) return Outcome::kNotMangled;

  itanium::BoundedPrinter& printer = style == Style::kShort ? state_->folding : state_->whole;
  const auto print = [&](bool folds_parameters) {
    state_->folding.folds_parameters = folds_parameters;
    printer.start(max_demangled_size(name));
    tree->print(printer);
  };
  print(false);
  if (style == Style::kShort && printer.text().size() > kShortWidth) print(true);
  if (printer.is_over_budget()) return Outcome::kTooLarge;
  out += printer.text();
  return Outcome::kDemangled;
}

}  // namespace profpipe::names
