#include <llvm/ProfileData/PGOCtxProfReader.h>
#include <llvm/ProfileData/PGOCtxProfWriter.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>

#include "ctxprof/llvm/native.h"
#include "support/llvm/guard.h"

namespace profpipe::ctxprof {
namespace {

using llvm::ctx_profile::ContextNode;

/// A forest in the memory layout of the profiling runtime, the only input that LLVM's writer
/// accepts.
class RuntimeForest {
 public:
  struct Tree {
    ContextNode* root = nullptr;
    ContextNode* unhandled = nullptr;
  };

  explicit RuntimeForest(const Forest& forest) {
    // The nodes are built in reverse, because constructing one requires its next sibling and its
    // number of call sites.
    std::vector<std::vector<ContextNode*>> callsites(forest.size());
    for (size_t i = forest.size(); i-- > 0;) {
      const Node& node = forest[i];
      ContextNode** list = nullptr;
      if (node.role == Role::kCallee) {
        std::vector<ContextNode*>& sites = callsites[node.parent];
        sites.resize(std::max<size_t>(sites.size(), node.callsite + 1));
        list = &sites[node.callsite];
      } else if (node.role == Role::kUnhandled) {
        list = &trees_[node.parent].unhandled;
      } else if (node.role == Role::kRoot) {
        list = &trees_[i].root;
      }
      if (list != nullptr) *list = make(node, std::exchange(callsites[i], {}), *list);
    }
  }

  const std::map<size_t, Tree>& trees() const { return trees_; }

 private:
  ContextNode* make(const Node& node, const std::vector<ContextNode*>& callsites,
                    ContextNode* next) {
    const auto counters = static_cast<uint32_t>(node.counters.size());
    const auto sites = static_cast<uint32_t>(callsites.size());
    void* memory =
        arena_.Allocate(ContextNode::getAllocSize(counters, sites), alignof(ContextNode));
    auto* made = new (memory) ContextNode(node.guid, counters, sites, next);
    std::ranges::copy(node.counters, made->counters());
    std::ranges::copy(callsites, made->subContexts());
    return made;
  }

  llvm::BumpPtrAllocator arena_;
  std::map<size_t, Tree> trees_;  // Keyed by the index of the root in the forest.
};

constexpr std::string_view kSubject = "the contextual profile";

}  // namespace

std::string encode_ctxprof(const Forest& forest) {
  const RuntimeForest runtime(forest);
  std::string bytes;
  guarded(std::string(kSubject), [&] {
    llvm::raw_string_ostream out(bytes);
    llvm::PGOCtxProfileWriter writer(out, std::nullopt, /*IncludeEmpty=*/true);
    if (!runtime.trees().empty()) {
      writer.startContextSection();
      for (const auto& [root_index, tree] : runtime.trees())
        writer.writeContextual(*tree.root, tree.unhandled, forest[root_index].root_entries);
      writer.endContextSection();
    }
    if (forest.empty() || forest.back().role != Role::kFlat) return;
    writer.startFlatSection();
    for (const Node& node : forest) {
      if (node.role == Role::kFlat)
        writer.writeFlat(node.guid, node.counters.data(), node.counters.size());
    }
    writer.endFlatSection();
  });
  return bytes;
}

std::string ctxprof_yaml(const Forest& forest) {
  const std::string bytes = encode_ctxprof(forest);
  const std::string subject(kSubject);
  std::string text;
  guarded(subject, [&] {
    llvm::raw_string_ostream out(text);
    llvm::convertCtxProfToYaml(out,
                               value_of(llvm::PGOCtxProfileReader(bytes).loadProfiles(), subject));
  });
  return text + "\n";
}

}  // namespace profpipe::ctxprof
