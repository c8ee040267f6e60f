#include "ctxprof/records.h"

#include <llvm/ADT/STLExtras.h>

#include "names/guid.h"

namespace profpipe::ctxprof {
namespace {

using stream::JsonWriter;
using stream::Value;

constexpr std::string_view kRootKind = "ctxprof";
constexpr std::string_view kFlatKind = "ctxprof-flat";

/// A larger tree is continued in another record, so that no line approaches the stream's size
/// limit.
constexpr size_t kNodesInRecord = 100'000;

class RecordWriter {
 public:
  RecordWriter(const Forest& forest, const Labels& labels, stream::Writer& writer)
      : forest_(forest), labels_(labels), writer_(writer), callee_indexes_(forest.size()) {}

  void write() {
    while (next_ < forest_.size()) {
      if (forest_[next_].role == Role::kFlat) {
        writer_.record(kFlatKind, [&](JsonWriter& json) { write_counters(json, next_++, true); });
      } else {
        writer_.record(kRootKind, [&](JsonWriter& json) { write_tree(json); });
      }
    }
  }

 private:
  bool is_next(Role role) const { return next_ < forest_.size() && forest_[next_].role == role; }

  void write_counters(JsonWriter& json, uint32_t index, bool with_counts) const {
    const Node& node = forest_[index];
    json.key("guid").hash(node.guid);
    if (const auto label = labels_.find(node.guid); label != labels_.end()) {
      json.key("function").string(label->second.function);
      if (!label->second.demangled.empty()) json.key("demangled").string(label->second.demangled);
    }
    json.key("counters").begin_array();
    for (const uint64_t counter : node.counters) json.number(with_counts ? counter : 0);
    json.end_array();
  }

  void write_callee(JsonWriter& json, uint32_t index, bool with_counts) {
    json.begin_object();
    json.key("parent").number(callee_indexes_[forest_[index].parent]);
    json.key("callsite").number(forest_[index].callsite);
    write_counters(json, index, with_counts);
    json.end_object();
    callee_indexes_[index] = written_++;
  }

  /// A record that continues a tree first repeats the ancestors of its first node, with zero
  /// counters.
  void write_tree(JsonWriter& json) {
    std::vector<uint32_t> ancestors;
    uint32_t root = next_;
    while (forest_[root].parent != kNoParent) ancestors.push_back(root = forest_[root].parent);
    const bool is_first_record = ancestors.empty();
    if (is_first_record) {
      ++next_;
    } else {
      ancestors.pop_back();
    }
    callee_indexes_[root] = -1;
    written_ = 0;

    write_counters(json, root, is_first_record);
    json.key("root_entries").number(is_first_record ? forest_[root].root_entries : 0);
    json.key("unhandled").begin_array();
    while (is_next(Role::kUnhandled)) {
      json.begin_object();
      write_counters(json, next_++, true);
      json.end_object();
    }
    json.end_array();
    json.key("callees").begin_array();
    for (const uint32_t index : llvm::reverse(ancestors)) write_callee(json, index, false);
    for (size_t left = kNodesInRecord; left > 0 && is_next(Role::kCallee); --left)
      write_callee(json, next_++, true);
    json.end_array();
  }

  const Forest& forest_;
  const Labels& labels_;
  stream::Writer& writer_;
  std::vector<int32_t> callee_indexes_;  // Each node's index in its record's list of callees.
  uint32_t next_ = 0;
  int32_t written_ = 0;
};

Node read_node(Value fields, Role role, uint32_t parent, Labels& labels) {
  Node node{role, parent};
  const std::optional<Value> function = fields.find("function");
  node.guid = function && !fields.find("guid") ? names::guid_of(function->string())
                                               : fields.require("guid").hash();
  if (function) {
    const std::optional<Value> demangled = fields.find("demangled");
    if (function->string().empty()) function->fail("a name");
    offer_label(labels, node.guid, function->string(), demangled ? demangled->string() : "");
  }
  const Value counters = fields.require("counters");
  for (const Value counter : counters.elements()) node.counters.push_back(counter.count());
  if (node.counters.empty()) counters.fail("at least the count of entries");
  return node;
}

void read_callees(Value callees, Forest& forest, Labels& labels) {
  std::vector<uint32_t> depths;
  for (const Value callee : callees.elements()) {
    const std::optional<uint32_t> parent = callee.require("parent").parent(depths.size());
    depths.push_back(parent ? depths[*parent] + 1 : 1);
    if (depths.back() > kMaxDepth)
      throw stream::RecordError("the tree is deeper than the limit of ", kMaxDepth, " levels");
    forest.push_back(read_node(callee, Role::kCallee, parent ? *parent + 1 : 0, labels));
    forest.back().callsite = callee.require("callsite").number(kMaxCallsite);
  }
}

}  // namespace

void write_records(const Forest& forest, const Labels& labels, stream::Writer& writer) {
  RecordWriter(forest, labels, writer).write();
}

bool read_record(const stream::Record& record, Forest& forest, Labels& labels) {
  const bool is_flat = record.kind() == kFlatKind;
  if (!is_flat && record.kind() != kRootKind) return false;
  const Value fields = record.fields();
  forest.clear();
  forest.push_back(read_node(fields, is_flat ? Role::kFlat : Role::kRoot, kNoParent, labels));
  if (is_flat) return true;
  forest.front().root_entries = fields.require("root_entries").count();
  if (const auto callees = fields.find("callees")) read_callees(*callees, forest, labels);
  if (const auto unhandled = fields.find("unhandled")) {
    for (const Value entry : unhandled->elements())
      forest.push_back(read_node(entry, Role::kUnhandled, 0, labels));
  }
  return true;
}

}  // namespace profpipe::ctxprof
