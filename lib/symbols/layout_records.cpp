#include "symbols/layout_records.h"

#include "support/text.h"

namespace profpipe::symbols {
namespace {

using stream::JsonWriter;
using stream::Value;
using Layout = CounterLayout;

constexpr std::array<std::string_view, 2> kLevels = {"ir", "front-end"};
constexpr std::array<std::string_view, 6> kSiteKinds = {"branch",      "switch",     "select",
                                                        "call_target", "memop_size", "vtable"};

/// A counter that no block or select has still takes memory in a profile.
constexpr uint32_t kMaxCounters = 1 << 24;

class Writer {
 public:
  Writer(JsonWriter& json, const names::Pool& pool) : json_(json), pool_(pool) {}

  void write(const Layout& layout, std::string_view module) {
    write_name(layout.name.symbol, layout.name.file);
    json_.key("hash").hash(layout.hash);
    json_.key("level").string(kLevels[layout.is_front_end ? 1 : 0]);
    json_.key("counters").number(layout.counters);
    json_.key("module").string(module);
    write_list("frames", layout.frames, [&](const Layout::Frame& frame) {
      write_frame(frame, &frame == layout.frames.data());
    });
    write_list("blocks", layout.blocks, [&](const Layout::Block& block) { write_block(block); });
    write_list("sites", layout.sites, [&](const Layout::Site& site) { write_site(site); });
  }

 private:
  void write_list(std::string_view key, const auto& items, const auto& write_item) {
    if (items.empty()) return;
    json_.key(key).begin_array();
    for (const auto& item : items) {
      json_.begin_object();
      write_item(item);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_name(Name function, Name file) {
    json_.key("function").string(pool_.text(function));
    if (file != Name::kNone) json_.key("file").string(pool_.text(file));
  }

  void write_index(std::string_view key, uint32_t index) {
    if (index != kNoIndex) json_.key(key).number(index);
  }

  void write_frame(const Layout::Frame& frame, bool is_root) {
    write_name(frame.function, frame.file);
    json_.key("line").number(frame.line);
    if (is_root) return;
    json_.key("call").row(frame.call.frame, frame.call.line, frame.call.column);
    json_.key("block").number(frame.block);
  }

  void write_block(const Layout::Block& block) {
    write_index("counter", block.counter);
    write_index("loop", block.loop);
    write_index("outer_loop", block.outer_loop);
    write_list("edges", block.edges, [&](const Layout::Edge& edge) {
      json_.key("to").number(edge.target);
      if (edge.probability != Layout::kCertain) json_.key("ppm").number(edge.probability);
      if (edge.label != 0) json_.key("label").number(edge.label);
    });
    if (block.code != 0) json_.key("code").hash(block.code);
    write_list("calls", block.calls, [&](PgoSymbol call) { write_name(call.symbol, call.file); });
    if (!block.decisions.empty()) {
      json_.key("decided_by").begin_array();
      for (const auto& [from, to, edge] : block.decisions) json_.row(from, to, edge);
      json_.end_array();
    }
    if (block.lines.empty()) return;
    json_.key("lines").begin_array();
    for (const Layout::Place& place : block.lines) json_.row(place.frame, place.line);
    json_.end_array();
  }

  void write_site(const Layout::Site& site) {
    json_.key("type").string(word_for(site.kind, kSiteKinds));
    json_.key("block").number(site.block);
    if (site.kind >= Layout::SiteKind::kSelect) json_.key("index").number(site.index);
    json_.key("at").row(site.place.frame, site.place.line, site.place.column);
    json_.key("test").number(site.test);
    json_.key("operands").hash(site.operands);
  }

  JsonWriter& json_;
  const names::Pool& pool_;
};

class Reader {
 public:
  explicit Reader(names::Interner& names) : names_(names) {}

  Layout read(Value fields) && {
    layout_.name = read_name(fields);
    layout_.hash = fields.require("hash").hash();
    layout_.is_front_end = fields.require("level").choice<bool>(kLevels);
    layout_.counters = fields.require("counters").number(kMaxCounters);
    if (layout_.counters == 0) fields.require("counters").fail("at least one counter");
    if (layout_.is_front_end) return std::move(layout_);

    const Value blocks = fields.require("blocks");
    for ([[maybe_unused]] const Value block : blocks.elements()) ++block_count_;
    if (block_count_ == 0) blocks.fail("at least one block");
    for_each(fields, "frames", [&](Value frame) { read_frame(frame); });
    if (layout_.frames.empty()) fields.require("frames").fail("at least one frame");
    for (const Value block : blocks.elements()) read_block(block);
    for_each(fields, "sites", [&](Value site) { read_site(site); });
    return std::move(layout_);
  }

 private:
  static void for_each(Value object, std::string_view key, const auto& visit) {
    if (const std::optional<Value> list = object.find(key)) {
      for (const Value element : list->elements()) visit(element);
    }
  }

  static uint32_t number_or(Value object, std::string_view key, uint32_t absent, uint32_t most) {
    const std::optional<Value> value = object.find(key);
    return value ? value->number(most) : absent;
  }

  PgoSymbol read_name(Value object) {
    const std::optional<Value> file = object.find("file");
    const Value symbol = object.require("function");
    if (symbol.string().empty()) symbol.fail("a name");
    return {names_.intern(symbol.string()),
            file && !file->string().empty() ? names_.intern(file->string()) : Name::kNone};
  }

  /// Missing numbers are 0.
  static std::array<uint32_t, 3> read_row(Value row, std::string_view expected) {
    std::array<uint32_t, 3> numbers = {};
    size_t count = 0;
    for (const Value number : row.elements()) {
      if (count == numbers.size()) row.fail(expected);
      numbers[count++] = number.number();
    }
    return numbers;
  }

  Layout::Place read_place(Value row) const {
    constexpr std::string_view kExpected = "an earlier frame, a line and a column";
    const auto [frame, line, column] = read_row(row, kExpected);
    if (frame >= layout_.frames.size()) row.fail(kExpected);
    return {frame, line, column};
  }

  void read_frame(Value fields) {
    const PgoSymbol name = read_name(fields);
    Layout::Frame frame{name.symbol, name.file, fields.require("line").number()};
    if (!layout_.frames.empty()) {
      frame.call = read_place(fields.require("call"));
      frame.block = fields.require("block").number(block_count_ - 1);
    }
    layout_.frames.push_back(frame);
  }

  /// A loop's header comes before its other blocks, and after the header of an enclosing loop.
  uint32_t read_header(Value fields, std::string_view key, bool may_be_own) const {
    const std::optional<Value> value = fields.find(key);
    if (!value) return kNoIndex;
    const uint32_t own = layout_.blocks.size();
    const uint32_t header = value->number(own);
    if (header == own ? !may_be_own : layout_.blocks[header].loop != header)
      value->fail("the header of a loop");
    return header;
  }

  void read_block(Value fields) {
    Layout::Block block{.counter = number_or(fields, "counter", kNoIndex, layout_.counters - 1),
                        .loop = read_header(fields, "loop", true),
                        .outer_loop = read_header(fields, "outer_loop", false)};
    for_each(fields, "edges", [&](Value edge) {
      block.edges.push_back({edge.require("to").number(block_count_ - 1),
                             number_or(edge, "ppm", Layout::kCertain, Layout::kCertain),
                             number_or(edge, "label", 0, UINT32_MAX)});
    });
    if (const std::optional<Value> code = fields.find("code")) block.code = code->hash();
    for_each(fields, "calls", [&](Value call) { block.calls.push_back(read_name(call)); });
    for_each(fields, "lines", [&](Value line) { block.lines.push_back(read_place(line)); });
    for_each(fields, "decided_by", [&](Value row) {
      const auto [from, to, edge] = read_row(row, "two blocks and an edge");
      if (from >= layout_.blocks.size() || edge >= block.edges.size())
        row.fail("an earlier block, its successor and an edge");
      block.decisions.push_back({from, to, edge});
    });
    layout_.blocks.push_back(std::move(block));
  }

  void read_site(Value fields) {
    Layout::Site site{.kind = fields.require("type").choice<Layout::SiteKind>(kSiteKinds),
                      .block = fields.require("block").number(block_count_ - 1),
                      .place = read_place(fields.require("at")),
                      .test = fields.require("test").number(),
                      .operands = fields.require("operands").hash()};
    const size_t edges = layout_.blocks[site.block].edges.size();
    if (site.has_values()) {
      site.index = value_sites_[site.value_kind()]++;
      if (fields.require("index").number() != site.index)
        fields.require("index").fail(concat("the value site ", site.index));
    } else if (site.kind == Layout::SiteKind::kSelect) {
      site.index = fields.require("index").number(layout_.counters - 1);
    } else if (site.kind == Layout::SiteKind::kBranch ? edges != 2 : edges < 2) {
      fields.require("block").fail("a block with an edge for each outcome");
    }
    layout_.sites.push_back(site);
  }

  names::Interner& names_;
  Layout layout_;
  uint32_t block_count_ = 0;
  std::array<uint32_t, 3> value_sites_ = {};
};

}  // namespace

void write_layout(const CounterLayout& layout, std::string_view module, const names::Pool& pool,
                  stream::Writer& writer) {
  writer.record(kLayoutKind, [&](JsonWriter& json) { Writer(json, pool).write(layout, module); });
}

CounterLayout read_layout(const stream::Record& record, names::Interner& names) {
  return Reader(names).read(record.fields());
}

}  // namespace profpipe::symbols
