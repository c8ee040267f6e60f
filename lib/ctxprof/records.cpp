#include "ctxprof/records.h"

#include <llvm/ADT/STLExtras.h>

#include "names/guid.h"

namespace profpipe::ctxprof {
namespace {

using stream::JsonWriter;
using stream::Value;

constexpr std::string_view kRootKind = "ctxprof";
constexpr std::string_view kFlatKind = "ctxprof-flat";

/// A larger tree goes on in another record, so that no line nears the stream's limit.
constexpr size_t kNodesInRecord = 100'000;

class RecordWriter {
 public:
  RecordWriter(const Forest& forest, const Labels& labels, stream::Writer& writer)
      : forest_(forest), labels_(labels), writer_(writer), places_(forest.size()) {}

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

  void write_counters(JsonWriter& json, uint32_t index, bool counts) const {
    const Node& node = forest_[index];
    json.key("guid").hash(node.guid);
    if (const auto label = labels_.find(node.guid); label != labels_.end()) {
      json.key("function").string(label->second.function);
      if (!label->second.demangled.empty()) json.key("demangled").string(label->second.demangled);
    }
    json.key("counters").begin_array();
    for (const uint64_t counter : node.counters) json.number(counts ? counter : 0);
    json.end_array();
  }

  void write_callee(JsonWriter& json, uint32_t index, bool counts) {
    json.begin_object();
    json.key("parent").number(places_[forest_[index].parent]);
    json.key("callsite").number(forest_[index].callsite);
    write_counters(json, index, counts);
    json.end_object();
    places_[index] = written_++;
  }

  /// A record that goes on with a tree first repeats the way down, with counters of 0.
  void write_tree(JsonWriter& json) {
    std::vector<uint32_t> way;
    uint32_t root = next_;
    while (forest_[root].parent != kNoParent) way.push_back(root = forest_[root].parent);
    const bool starts = way.empty();
    if (starts) {
      ++next_;
    } else {
      way.pop_back();
    }
    places_[root] = -1;
    written_ = 0;

    write_counters(json, root, starts);
    json.key("root_entries").number(starts ? forest_[root].root_entries : 0);
    json.key("unhandled").begin_array();
    while (is_next(Role::kUnhandled)) {
      json.begin_object();
      write_counters(json, next_++, true);
      json.end_object();
    }
    json.end_array();
    json.key("callees").begin_array();
    for (const uint32_t index : llvm::reverse(way)) write_callee(json, index, false);
    for (size_t left = kNodesInRecord; left > 0 && is_next(Role::kCallee); --left)
      write_callee(json, next_++, true);
    json.end_array();
  }

  const Forest& forest_;
  const Labels& labels_;
  stream::Writer& writer_;
  std::vector<int32_t> places_;  // In the record's list of callees.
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
