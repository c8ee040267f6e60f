#include <llvm/ProfileData/PGOCtxProfReader.h>
#include <llvm/Support/Endian.h>

#include "ctxprof/llvm/native.h"
#include "io/bytes.h"
#include "support/llvm/guard.h"
#include "support/llvm/yaml.h"

// LLVM's own parser of this YAML is private, and drops contexts that were never entered.
namespace {

struct YamlFlat {
  uint64_t guid = 0;
  std::vector<uint64_t> counters;
};

struct YamlContext : YamlFlat {
  std::vector<std::vector<YamlContext>> callsites;
};

struct YamlRoot : YamlContext {
  uint64_t entries = 0;
  std::vector<YamlFlat> unhandled;
};

struct YamlProfile {
  std::vector<YamlRoot> roots;
  std::vector<YamlFlat> flat;
};

}  // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(YamlFlat)
LLVM_YAML_IS_SEQUENCE_VECTOR(YamlContext)
LLVM_YAML_IS_SEQUENCE_VECTOR(std::vector<YamlContext>)
LLVM_YAML_IS_SEQUENCE_VECTOR(YamlRoot)

template <>
struct llvm::yaml::MappingTraits<YamlFlat> {
  static void mapping(IO& io, YamlFlat& flat) {
    io.mapRequired("Guid", flat.guid);
    io.mapRequired("Counters", flat.counters);
    if (flat.counters.empty() && !io.error()) io.setError("expected at least one counter");
  }
};

template <>
struct llvm::yaml::MappingTraits<YamlContext> {
  static void mapping(IO& io, YamlContext& context) {
    MappingTraits<YamlFlat>::mapping(io, context);
    io.mapOptional("Callsites", context.callsites);
  }
};

template <>
struct llvm::yaml::MappingTraits<YamlRoot> {
  static void mapping(IO& io, YamlRoot& root) {
    MappingTraits<YamlContext>::mapping(io, root);
    io.mapRequired("TotalRootEntryCount", root.entries);
    io.mapOptional("Unhandled", root.unhandled);
  }
};

template <>
struct llvm::yaml::MappingTraits<YamlProfile> {
  static void mapping(IO& io, YamlProfile& profile) {
    io.mapOptional("Contexts", profile.roots);
    io.mapOptional("FlatProfiles", profile.flat);
  }
};

namespace profpipe::ctxprof {
namespace {

/// Converts LLVM's nested trees to a Forest. The conversion recurses as LLVM does, so it must run
/// on the large stack of guarded().
class Flattener {
 public:
  explicit Flattener(const std::string& name) : name_(name) {}

  Forest flatten(const YamlProfile& profile) {
    for (const YamlRoot& root : profile.roots) {
      const uint32_t index =
          add({Role::kRoot, kNoParent, 0, root.guid, root.entries}, root.counters);
      for (const YamlFlat& flat : root.unhandled)
        add({Role::kUnhandled, index, 0, flat.guid}, flat.counters);
      add_callees(root, index, 1);
    }
    for (const YamlFlat& flat : profile.flat)
      add({Role::kFlat, kNoParent, 0, flat.guid}, flat.counters);
    return std::move(forest_);
  }

  Forest flatten(const llvm::PGOCtxProfile& profile) {
    for (const auto& [guid, root] : profile.Contexts) {
      const uint32_t index =
          add({Role::kRoot, kNoParent, 0, guid, root.getTotalRootEntryCount()}, root.counters());
      for (const auto& [other, counters] : root.getUnhandled())
        add({Role::kUnhandled, index, 0, other}, counters);
      add_callees(root, index, 1);
    }
    for (const auto& [guid, counters] : profile.FlatProfiles)
      add({Role::kFlat, kNoParent, 0, guid}, counters);
    return std::move(forest_);
  }

 private:
  uint32_t add(Node node, llvm::ArrayRef<uint64_t> counters) {
    if (counters.empty()) throw Error(name_, ": GUID ", node.guid, " has no counters");
    node.counters.assign(counters.begin(), counters.end());
    forest_.push_back(std::move(node));
    return static_cast<uint32_t>(forest_.size() - 1);
  }

  Node callee(uint32_t parent, size_t callsite, uint64_t guid, uint32_t depth) const {
    if (depth > kMaxDepth)
      throw Error(name_, ": a tree is deeper than the limit of ", kMaxDepth, " levels");
    if (callsite > kMaxCallsite)
      throw Error(name_, ": call site ", callsite, " is past the limit of ", kMaxCallsite);
    return {Role::kCallee, parent, static_cast<uint32_t>(callsite), guid};
  }

  void add_callees(const YamlContext& caller, uint32_t index, uint32_t depth) {
    for (size_t site = 0; site < caller.callsites.size(); ++site) {
      for (const YamlContext& context : caller.callsites[site])
        add_callees(context, add(callee(index, site, context.guid, depth), context.counters),
                    depth + 1);
    }
  }

  void add_callees(const llvm::PGOCtxProfContext& caller, uint32_t index, uint32_t depth) {
    for (const auto& [site, targets] : caller.callsites()) {
      for (const auto& [guid, context] : targets)
        add_callees(context, add(callee(index, site, guid, depth), context.counters()), depth + 1);
    }
  }

  const std::string& name_;
  Forest forest_;
};

/// Takes the bytes of one profile: the magic number and two blocks, each of which states its
/// length. LLVM's reader misses some truncations and ignores anything after the second block.
std::string_view take_profile(io::ByteReader& bytes) {
  const std::string_view magic = bytes.bytes(4);
  if (magic != std::string_view(llvm::PGOCtxProfileWriter::ContainerMagic))
    bytes.fail("expected another profile or the end, found ", excerpt(magic));
  std::string_view block;
  for (int i = 0; i < 2; ++i) block = bytes.bytes(4 * (bytes.u64() >> 32));
  return {magic.data(), block.data() + block.size()};
}

}  // namespace

void read_ctxprof(io::Input& input, io::Format format,
                  const std::function<void(const Forest&)>& visit) {
  const std::string& name = input.name();
  const std::string_view all = input.read_all();
  guarded(name, [&] {
    if (format == io::Format::kContextualYaml) {
      return for_each_document<YamlProfile>(
          all, name, [&](const YamlProfile& profile) { visit(Flattener(name).flatten(profile)); });
    }
    for (io::ByteReader bytes(all, name); !bytes.at_end();) {
      llvm::PGOCtxProfileReader reader(take_profile(bytes));
      visit(Flattener(name).flatten(value_of(reader.loadProfiles(), name)));
    }
  });
}

}  // namespace profpipe::ctxprof
