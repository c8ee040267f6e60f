// LLVM's syntax tree of an Itanium C++ name. The header is slow to compile: include this sparingly.
#pragma once

#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/Allocator.h>

#include <cstdlib>
#include <string_view>

namespace profpipe::names::itanium {

using namespace llvm::itanium_demangle;

// NOLINTBEGIN(readability-identifier-naming): the parser asks for these names.
class Arena {
 public:
  void reset() { memory_.Reset(); }

  template <typename T, typename... Arguments>
  T* makeNode(Arguments&&... arguments) {
    return new (memory_.Allocate<T>()) T(std::forward<Arguments>(arguments)...);
  }

  void* allocateNodeArray(size_t size) { return static_cast<void*>(memory_.Allocate<Node*>(size)); }

 private:
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> memory_;
};

/// LLVM's grammar, with a correction. LLVM forgets the template arguments of a local name before it
/// reads the function's parameters, and so rejects the call operator of a generic lambda.
class Grammar : public AbstractManglingParser<Grammar, Arena> {
 public:
  Grammar() : AbstractManglingParser(nullptr, nullptr) {}

  /// `state` is null if the name is that of a type, and not of the function being demangled.
  Node* parseLocalName(NameState* state) {
    if (state == nullptr) return AbstractManglingParser::parseLocalName(state);
    Node* function = consumeIf('Z') ? parseEncoding() : nullptr;
    if (function == nullptr || !consumeIf('E')) return nullptr;
    const bool is_in_default_argument = consumeIf('d');
    if (is_in_default_argument) {
      parseNumber(/*AllowNegative=*/true);
      if (!consumeIf('_')) return nullptr;
    }
    Node* entity = !is_in_default_argument && consumeIf('s') ? make<NameType>("string literal")
                                                             : parseName(state);
    if (entity == nullptr) return nullptr;
    if (!is_in_default_argument) First = parse_discriminator(First, Last);
    return make<LocalName>(function, entity);
  }
};
// NOLINTEND(readability-identifier-naming)

class Parser {
 public:
  /// Returns null if `name` is invalid. The tree points into `name` and is valid until the next
  /// call.
  const Node* parse(std::string_view name, bool with_parameters = true);

 private:
  Grammar parser_;
};

/// Prints a syntax tree, stopping when it exceeds a budget of output size, steps or depth.
class BoundedPrinter : public OutputBuffer {
 public:
  ~BoundedPrinter() override { std::free(getBuffer()); }

  void start(size_t budget) {
    setCurrentPosition(0);
    *this += ' ';  // Nodes inspect the last character, so the buffer must never be empty.
    budget_ = budget;
    steps_ = 0;
  }

  bool is_over_budget() const { return steps_ > budget_ || getCurrentPosition() > budget_; }
  std::string_view text() const { return std::string_view(*this).substr(1); }

  void printLeft(const Node& node) override {
    if (node.getKind() == Node::KNameType) return print_identifier(node);
    if (enter()) {
      if (node.getKind() == Node::KNestedName) {
        print_nested(static_cast<const NestedName&>(node));
      } else {
        OutputBuffer::printLeft(node);
      }
    }
    --depth_;
  }

  void printRight(const Node& node) override {
    if (enter()) OutputBuffer::printRight(node);
    --depth_;
  }

 private:
  static constexpr size_t kMaxDepth = 8192;

  // Most nodes are identifiers or nested names. Printing them directly saves two virtual calls
  // each.
  void print_identifier(const Node& node) {
    ++steps_;
    if (!is_over_budget()) *this += static_cast<const NameType&>(node).getName();
  }

  void print_nested(const NestedName& name) {
    print_part(*name.Qual);
    *this += "::";
    print_part(*name.Name);
  }

  void print_part(const Node& part) {
    part.getKind() == Node::KNameType ? print_identifier(part) : part.print(*this);
  }

  bool enter() {
    steps_ += ++depth_ > kMaxDepth ? budget_ : 1;
    return !is_over_budget();
  }

  size_t budget_ = 0;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

}  // namespace profpipe::names::itanium
