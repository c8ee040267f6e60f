#include "sample/perf/symbolization.h"

#include <llvm/Support/MathExtras.h>

#include <map>

#include "support/sort_unique.h"

namespace profpipe::sample::perf {
namespace {

void increase(uint64_t& total, uint64_t count) { total = llvm::SaturatingAdd(total, count); }

/// Every module numbers its initializers from zero, so their names do not identify them.
bool is_ambiguous(std::string_view name) {
  return name.starts_with("__cxx_global_var_init") || name.starts_with("__tls_init");
}

/// Collects counts by scope, and merges the scopes that are one body of the profile.
class ProfileBuilder {
 public:
  struct Line {
    uint64_t count = 0;
    std::map<std::string_view, uint64_t> targets;
  };

  struct Node {
    uint64_t checksum = 0;
    uint64_t head = 0;
    uint64_t own_total = 0;  // Without the inlinees.
    std::map<Location, Line> lines;
    std::map<std::pair<Location, std::string_view>, Node*> inlinees;
  };

  Node& function(std::string_view name) { return functions_[name]; }

  Node& node_of(const Scope* scope) {
    llvm::SmallVector<const Scope*> unknown;
    for (; scope != nullptr && !by_scope_.contains(scope); scope = scope->caller)
      unknown.push_back(scope);
    Node* node = by_scope_.lookup(scope);
    for (const Scope* each : llvm::reverse(unknown)) {
      node = by_scope_[each] = node == nullptr ? &function(each->name) : &inlinee(*node, *each);
      node->checksum = each->checksum;
    }
    return *node;
  }

  std::vector<Function> finish(Flags flags, names::Interner& names) const {
    std::vector<Function> functions;
    for (const auto& [name, node] : functions_) {
      if (is_ambiguous(name)) continue;
      functions.push_back(flatten(name, node, names));
      functions.back().flags = flags;
    }
    return functions;
  }

 private:
  Node& inlinee(Node& caller, const Scope& scope) {
    Node*& node = caller.inlinees[{scope.site, scope.name}];
    if (node == nullptr) node = inlinees_.emplace_back(std::make_unique<Node>()).get();
    return *node;
  }

  static Function flatten(std::string_view name, const Node& root, names::Interner& names) {
    Function function;
    function.head = root.head;
    function.bodies.push_back({.name = names.intern(name)});
    std::vector<const Node*> nodes = {&root};
    std::vector<uint32_t> kept = {0};
    std::vector<bool> is_kept = {true};
    for (uint32_t body = 0; body < nodes.size(); ++body) {
      const Node& node = *nodes[body];
      function.bodies[body].checksum = node.checksum;
      function.bodies[body].total = node.own_total;
      for (const auto& [location, line] : node.lines)
        add_line(function, body, location, line, names);
      for (const auto& [call, inlinee] : node.inlinees) {
        is_kept.push_back(is_kept[body] && !is_ambiguous(call.second));
        if (is_kept.back()) kept.push_back(nodes.size());
        nodes.push_back(inlinee);
        function.bodies.push_back(
            {.site = call.first, .parent = body, .name = names.intern(call.second)});
      }
    }
    for (size_t body = nodes.size() - 1; body > 0; --body)
      increase(function.bodies[function.bodies[body].parent].total, function.bodies[body].total);
    if (kept.size() < nodes.size()) select_bodies(function, kept);
    return function;
  }

  static void add_line(Function& function, uint32_t body, Location location, const Line& line,
                       names::Interner& names) {
    const size_t index = function.counts.size();
    function.counts.push_back({location, body, Name::kNone, line.count});
    uint64_t calls = 0;
    for (const auto& [callee, count] : line.targets) {
      function.counts.push_back({location, body, names.intern(callee), count});
      increase(calls, count);
    }
    // llvm-profgen raises a line to the sum of its targets, but not in an inlinee.
    if (body == 0) function.counts[index].value = std::max(line.count, calls);
  }

  std::map<std::string_view, Node> functions_;
  std::vector<std::unique_ptr<Node>> inlinees_;
  llvm::DenseMap<const Scope*, Node*> by_scope_;
};

/// Returns the name of the function that starts at `address`, or an empty string.
std::string_view callee_at(uint64_t address, Binary& binary) {
  const BinaryFunction* function = binary.function_at(address);
  return function != nullptr && function->is_entry(address) ? function->name : "";
}

/// A line counts as its most frequent instruction, and a total counts the bytes that were executed.
void count_lines(const Executions& executions, Binary& binary, ProfileBuilder& profile) {
  for (const auto& [function, counts] : executions.functions) {
    for (const auto& [instruction, count] : llvm::zip(function->instructions, counts)) {
      const SourceLine line = binary.line_at(instruction.address);
      if (line.scope == nullptr) continue;
      ProfileBuilder::Node& node = profile.node_of(line.scope);
      increase(node.own_total, llvm::SaturatingMultiply<uint64_t>(count, instruction.size));
      uint64_t& most = node.lines[line.location].count;
      most = std::max(most, llvm::SaturatingMultiply<uint64_t>(count, line.duplication));
    }
  }
  for (const auto& [ends, count] : executions.branches) {
    const std::string_view callee = callee_at(ends.second, binary);
    if (callee.empty()) continue;
    increase(profile.function(callee).head, count);
    const SourceLine line = ends.first == kOutside ? SourceLine() : binary.line_at(ends.first);
    if (line.scope != nullptr)
      increase(profile.node_of(line.scope).lines[line.location].targets[callee], count);
  }
}

std::vector<Probe> probes_in_use(const Executions& executions, Binary& binary) {
  std::vector<const BinaryFunction*> functions;
  for (const auto& [function, counts] : executions.functions) functions.push_back(function);
  for (const auto& [ends, count] : executions.branches) {
    if (const BinaryFunction* caller = binary.function_at(ends.first)) functions.push_back(caller);
  }
  sort_unique(functions);
  return binary.probes_of(functions);
}

/// The copies of a probe are added up, and the first probe of a function gives its head samples.
void count_probes(const Executions& executions, Binary& binary, ProfileBuilder& profile) {
  constexpr uint32_t kEntryProbe = 1;
  const std::vector<Probe> probes = probes_in_use(executions, binary);
  const auto probes_at = [&](uint64_t address) {
    return std::ranges::equal_range(probes, address, {}, &Probe::address);
  };
  for (const auto& [function, counts] : executions.functions) {
    for (const auto& [instruction, count] : llvm::zip(function->instructions, counts)) {
      for (const Probe& probe : probes_at(instruction.address)) {
        ProfileBuilder::Node& node = profile.node_of(probe.scope);
        increase(node.own_total, count);
        increase(node.lines[probe.location].count, count);
        if (probe.location.offset == kEntryProbe) increase(node.head, count);
      }
    }
  }
  for (const auto& [ends, count] : executions.branches) {
    const std::string_view callee = callee_at(ends.second, binary);
    const auto here = probes_at(ends.first);
    const auto call = std::ranges::find_if(here, &Probe::is_call);
    if (callee.empty() || call == here.end()) continue;
    increase(profile.node_of(call->scope).lines[{call->location.offset, 0}].targets[callee], count);
  }
}

}  // namespace

std::vector<Function> symbolize(const Executions& executions, Binary& binary,
                                names::Interner& names) {
  const Flags flags = binary.identity().flags;
  ProfileBuilder profile;
  ((flags & kProbes) != 0 ? count_probes : count_lines)(executions, binary, profile);
  return profile.finish(flags, names);
}

}  // namespace profpipe::sample::perf
