#include "sample/perf/llvm/probes.h"

#include <llvm/MC/MCPseudoProbe.h>

#include "names/guid.h"
#include "sample/perf/llvm/debug_info.h"
#include "support/error.h"

namespace profpipe::sample::perf {
namespace {

using InlineTree = llvm::MCDecodedPseudoProbeInlineTree;

constexpr std::string_view kProbeSection = ".pseudo_probe";
constexpr std::string_view kDescriptionSection = ".pseudo_probe_desc";

class ProbeReader {
 public:
  ProbeReader(const ElfFile& file, std::deque<Scope>& scopes) : file_(file), scopes_(scopes) {}

  std::vector<Probe> read(std::span<const BinaryFunction* const> functions) {
    if (functions.empty()) return {};  // LLVM would take an empty filter for no filter.
    decode(functions);
    std::vector<Probe> probes;
    for (const llvm::MCDecodedPseudoProbe& probe : decoder_.getAddress2ProbesMap()) {
      if (probe.getIndex() > kMaxOffset) continue;
      probes.push_back({probe.getAddress(),
                        scope_of(*probe.getInlineTreeNode()),
                        {probe.getIndex(), probe.getDiscriminator()},
                        probe.isCall()});
    }
    return probes;
  }

 private:
  /// A probe's address is relative to a symbol, which the section names by its GUID.
  void decode(std::span<const BinaryFunction* const> functions) {
    llvm::MCPseudoProbeDecoder::Uint64Set wanted;
    llvm::MCPseudoProbeDecoder::Uint64Map starts;
    for (const BinaryFunction* function : functions) {
      wanted.insert(names::guid_of(function->name));
      for (const BinaryFunction::Part& part : function->parts) {
        for (const ElfFile::Symbol& symbol : file_.symbols_before(part.begin)) {
          wanted.insert(names::guid_of(canonical_name(symbol.name)));
          starts[names::guid_of(symbol.name)] = symbol.begin;
        }
      }
    }
    const llvm::StringRef descriptions = file_.section(kDescriptionSection);
    const llvm::StringRef probes = file_.section(kProbeSection);
    if (!decoder_.buildGUID2FuncDescMap(descriptions.bytes_begin(), descriptions.size(), true) ||
        !decoder_.buildAddress2ProbeMap(probes.bytes_begin(), probes.size(), wanted, starts)) {
      throw Error(file_.name(), ": damaged pseudo probe sections");
    }
  }

  const Scope* scope_of(const InlineTree& node) {
    if (const Scope* known = by_node_.lookup(&node)) return known;
    const llvm::GUIDProbeFunctionMap& descriptions = decoder_.getGUID2FuncDescMap();
    const auto description = std::ranges::lower_bound(descriptions, node.Guid, {},
                                                      &llvm::MCPseudoProbeFuncDesc::FuncGUID);
    if (description == descriptions.end() || description->FuncGUID != node.Guid)
      throw Error(file_.name(), ": damaged pseudo probe sections: no function has GUID ",
                  node.Guid);

    Scope scope{.name = description->FuncName, .checksum = description->FuncHash};
    // A function that was inlined at a call without a probe counts as if it had not been inlined.
    const uint32_t site = std::get<1>(node.getInlineSite());
    if (node.hasInlineSite() && site != 0 && site <= kMaxOffset) {
      scope.caller = scope_of(*static_cast<const InlineTree*>(node.Parent));
      scope.site = {site, 0};
    }
    return by_node_[&node] = &scopes_.emplace_back(scope);
  }

  const ElfFile& file_;
  std::deque<Scope>& scopes_;
  llvm::MCPseudoProbeDecoder decoder_;
  llvm::DenseMap<const InlineTree*, const Scope*> by_node_;
};

}  // namespace

bool has_probes(const ElfFile& file) {
  return !file.section(kDescriptionSection).empty() && !file.section(kProbeSection).empty();
}

std::vector<Probe> read_probes(const ElfFile& file,
                               std::span<const BinaryFunction* const> functions,
                               std::deque<Scope>& scopes) {
  return ProbeReader(file, scopes).read(functions);
}

}  // namespace profpipe::sample::perf
