#include "sample/perf/timer/estimation.h"

#include <cmath>
#include <numeric>

#include "sample/perf/timer/cost_model.h"
#include "sample/perf/timer/flow_graph.h"

namespace profpipe::sample::perf {
namespace {

using Terms = llvm::SmallVector<FlowSolver::Term>;

/// A function that has samples. Its blocks and then its edges are consecutive flows of the solver.
struct SampledFunction {
  const BinaryFunction* code = nullptr;
  FlowGraph graph;
  std::vector<double> samples;  // By instruction.
  uint32_t first_flow = 0;

  uint32_t flow_of_edge(size_t edge) const { return first_flow + graph.blocks.size() + edge; }

  uint64_t address_of(uint32_t block) const {
    return code->instructions[graph.blocks[block].begin].address;
  }

  double samples_in(FlowGraph::Block block) const {
    return std::accumulate(samples.begin() + block.begin, samples.begin() + block.end, 0.0);
  }
};

std::vector<SampledFunction> find_sampled_functions(const AddressCounts& counts, Binary& binary) {
  std::map<uint64_t, uint64_t> weights;
  for (const auto& [address, hits] : counts.hits) weights.emplace(address, hits.weight);
  std::vector<SampledFunction> functions;
  llvm::DenseMap<const BinaryFunction*, size_t> indexes;
  for (const auto& [address, weight] : weights) {
    const BinaryFunction* code = binary.function_at(address);
    const std::optional<uint32_t> instruction =
        code == nullptr ? std::nullopt : code->find(address);
    if (!instruction) continue;
    const auto [index, is_new] = indexes.try_emplace(code, functions.size());
    if (is_new)
      functions.push_back(
          {code, build_flow_graph(*code), std::vector<double>(code->instructions.size())});
    functions[index->second].samples[*instruction] =
        static_cast<double>(weight) / Hits::kUnitWeight;
  }
  return functions;
}

class Estimator {
 public:
  Estimator(std::vector<SampledFunction> functions, const Tuning& tuning)
      : tuning_(tuning), functions_(std::move(functions)), costs_(tuning) {
    find_callees();
    for (SampledFunction& function : functions_) add_flows(function);
    for (auto& [address, callee] : callees_)
      callee.unknown_calls = solver_.add_flow({{{callee.law, 1}}}, solver_.flows()[callee.entries]);
  }

  void solve() {
    std::vector<FlowSolver::Evidence> evidence;
    // The smoothing fades during the first half of the steps, as an interior-point barrier does.
    const double fading =
        std::pow(tuning_.smoothing / tuning_.initial_smoothing, 2.0 / tuning_.iterations);
    double smoothing = tuning_.initial_smoothing;
    for (unsigned step = 0; step < tuning_.iterations; ++step) {
      const std::span<const double> flows = solver_.flows();
      costs_.learn(flows);
      evidence.assign(flows.size(), {.samples = smoothing});
      costs_.weigh(flows, evidence);
      for (const auto& [address, callee] : callees_) {
        evidence[callee.unknown_calls].cost =
            tuning_.unknown_caller_penalty / (1 + flows[callee.entries]);
      }
      solver_.step(evidence);
      smoothing = std::max(tuning_.smoothing, smoothing * fading);
    }
  }

  Estimate finish() const {
    Estimate estimate;
    Executions& executions = estimate.executions;
    uint64_t sampled_blocks = 0;
    for (const SampledFunction& function : functions_) {
      executions.functions.push_back({function.code, instruction_counts(function)});
      add_calls(function, executions.functions.back().counts, executions.branches);
      sampled_blocks += std::ranges::count_if(
          function.graph.blocks, [&](const auto& block) { return function.samples_in(block) > 0; });
    }
    add_unknown_calls(executions.branches);
    estimate.samples_wanted =
        std::max(tuning_.least_samples, tuning_.least_samples_per_block * sampled_blocks);
    return estimate;
  }

 private:
  /// An entry that sampled code calls directly. Its law says that it is entered as often as it is
  /// called, whether from there, through a pointer, or from code without samples.
  struct Callee {
    uint32_t law = 0;
    uint32_t entries = 0;  // These two are flows.
    uint32_t unknown_calls = 0;
  };

  void find_callees() {
    llvm::DenseSet<uint64_t> targets;
    for (const SampledFunction& function : functions_) {
      for (const Instruction& instruction : function.code->instructions) {
        if (instruction.flow == Flow::kCall) targets.insert(instruction.target);
      }
      for (const FlowGraph::Edge& edge : function.graph.edges) targets.insert(edge.callee);
    }
    for (const SampledFunction& function : functions_) {
      for (const FlowGraph::Edge& edge : function.graph.edges) {
        if (edge.from == FlowGraph::kCaller && targets.contains(function.address_of(edge.to)))
          callees_[function.address_of(edge.to)].law = solver_.add_law(true);
      }
    }
  }

  void add_call_term(uint64_t target, Terms& terms) const {
    const auto callee = callees_.find(target);
    if (callee != callees_.end()) terms.push_back({callee->second.law, 1});
  }

  /// A block has one law for the edges into it, and the next for the edges out of it.
  void add_flows(SampledFunction& function) {
    const FlowGraph& graph = function.graph;
    const uint32_t dispatch = solver_.add_law();
    for (size_t i = 0; i < 2 * graph.blocks.size(); ++i) solver_.add_law();
    const auto into = [&](uint32_t block) {
      return block == FlowGraph::kDispatch ? dispatch : dispatch + 1 + 2 * block;
    };
    const auto out_of = [&](uint32_t block) {
      return block == FlowGraph::kDispatch ? dispatch : into(block) + 1;
    };
    const double guess = function.samples_in({0, static_cast<uint32_t>(function.samples.size())}) /
                             function.samples.size() +
                         tuning_.initial_smoothing;

    function.first_flow = solver_.flows().size();
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      Terms terms = {{into(block), -1}, {out_of(block), 1}};
      for (uint32_t i = graph.blocks[block].begin; i < graph.blocks[block].end; ++i) {
        const Instruction& instruction = function.code->instructions[i];
        if (instruction.flow == Flow::kCall) add_call_term(instruction.target, terms);
      }
      solver_.add_flow(terms, guess);
    }
    for (const FlowGraph::Edge& edge : graph.edges) {
      Terms terms;
      if (edge.from != FlowGraph::kCaller) terms.push_back({out_of(edge.from), -1});
      if (edge.to != FlowGraph::kCaller) terms.push_back({into(edge.to), 1});
      add_call_term(edge.callee, terms);
      if (edge.from == FlowGraph::kCaller && callees_.contains(function.address_of(edge.to))) {
        Callee& callee = callees_.at(function.address_of(edge.to));
        terms.push_back({callee.law, -1});
        callee.entries = solver_.flows().size();
      }
      solver_.add_flow(terms, guess);
    }
    add_observations(function);
  }

  void add_observations(const SampledFunction& function) {
    const FlowGraph& graph = function.graph;
    std::vector<bool> is_entry(graph.blocks.size());
    for (const FlowGraph::Edge& edge : graph.edges) {
      if (edge.from == FlowGraph::kCaller) is_entry[edge.to] = true;
    }
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      const auto [begin, end] = graph.blocks[block];
      costs_.add_block(function.first_flow + block, is_entry[block],
                       std::span(function.code->instructions).subspan(begin, end - begin),
                       std::span(function.samples).subspan(begin, end - begin));
    }
  }

  /// A flow that only the smoothing sustains counts as zero.
  uint64_t count_of(uint32_t flow, bool has_samples = false) const {
    constexpr double kMaxCount = 1e18;
    const double value = solver_.flows()[flow];
    if (!has_samples && value < tuning_.least_flow * tuning_.smoothing) return 0;
    return std::llround(std::clamp(value * tuning_.counts_per_sample, 1.0, kMaxCount));
  }

  std::vector<uint64_t> instruction_counts(const SampledFunction& function) const {
    std::vector<uint64_t> counts(function.samples.size());
    uint32_t flow = function.first_flow;
    for (const FlowGraph::Block& block : function.graph.blocks) {
      std::fill(counts.begin() + block.begin, counts.begin() + block.end,
                count_of(flow++, function.samples_in(block) > 0));
    }
    return counts;
  }

  void add_calls(const SampledFunction& function, const std::vector<uint64_t>& counts,
                 PairCounts& calls) const {
    const std::vector<Instruction>& code = function.code->instructions;
    const auto add = [&](const Instruction& call, uint64_t count) {
      if (call.target != kOutside && count > 0) calls[{call.address, call.target}] = count;
    };
    for (const auto& [instruction, count] : llvm::zip(code, counts)) {
      if (instruction.flow == Flow::kCall) add(instruction, count);
    }
    for (const auto& [i, edge] : llvm::enumerate(function.graph.edges)) {
      if (edge.callee != kOutside)
        add(code[function.graph.blocks[edge.from].end - 1], count_of(function.flow_of_edge(i)));
    }
  }

  /// Makes up the difference between a function's entries and its known calls.
  void add_unknown_calls(PairCounts& calls) const {
    llvm::DenseMap<uint64_t, uint64_t> known;
    for (const auto& [ends, count] : calls) known[ends.second] += count;
    for (const SampledFunction& function : functions_) {
      for (const auto& [i, edge] : llvm::enumerate(function.graph.edges)) {
        if (edge.from != FlowGraph::kCaller) continue;
        // A function with samples was entered, however long it then stayed in a loop.
        const uint64_t entries = count_of(function.flow_of_edge(i), true);
        const uint64_t address = function.address_of(edge.to);
        if (entries > known.lookup(address))
          calls[{kOutside, address}] = entries - known.lookup(address);
      }
    }
  }

  const Tuning& tuning_;
  std::vector<SampledFunction> functions_;
  std::map<uint64_t, Callee> callees_;  // By address.
  FlowSolver solver_;
  CostModel costs_;
};

}  // namespace

Estimate estimate_executions(const AddressCounts& counts, Binary& binary, const Tuning& tuning) {
  Estimator estimator(find_sampled_functions(counts, binary), tuning);
  estimator.solve();
  return estimator.finish();
}

}  // namespace profpipe::sample::perf
