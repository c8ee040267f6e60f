#include "sample/binary/encoder.h"

#include <algorithm>
#include <numeric>

#include "io/bytes.h"
#include "sample/summary.h"

namespace profpipe::sample {
namespace {

template <typename... Numbers>
void put(std::string& out, Numbers... numbers) {
  (io::append_uleb(out, numbers), ...);
}

void put(std::string& out, Location location) { put(out, location.offset, location.discriminator); }

std::vector<uint32_t> inlinee_counts(const Function& function) {
  std::vector<uint32_t> counts(function.bodies.size());
  for (const Body& body : std::span(function.bodies).subspan(1)) ++counts[body.parent];
  return counts;
}

}  // namespace

BinaryEncoder::BinaryEncoder(const Profile& profile, const names::Pool& pool, bool with_vtables)
    : profile_(profile), pool_(pool), with_vtables_(with_vtables), name_indexes_(pool.size()) {
  const names::Order order(pool);
  names_ = used_names(profile, pool, order);
  for (uint32_t i = 0; i < names_.size(); ++i) name_indexes_[names::index(names_[i])] = i;
  for (const Function& function : profile.functions) {
    ids_.push_back(name_indexes_[names::index(function.root().name)]);
  }
  if ((profile.flags & kContexts) == 0) return;

  context_order_.resize(profile.functions.size());
  std::iota(context_order_.begin(), context_order_.end(), 0);
  std::ranges::sort(context_order_, [&](uint32_t a, uint32_t b) {
    return std::is_lt(compare_contexts(profile.functions[a], profile.functions[b], order));
  });
  for (uint32_t id = 0; id < context_order_.size(); ++id) ids_[context_order_[id]] = id;
}

void BinaryEncoder::put_name(std::string& out, Name name) const {
  put(out, name_indexes_[names::index(name)]);
}

void BinaryEncoder::put_text(std::string& out, Name name) const {
  const std::string_view text = pool_.text(name);
  if (!pool_.has_text(name) || text.find('\0') != std::string_view::npos) {
    throw Error("a binary profile cannot hold the name ", excerpt(pool_.label(name)));
  }
  out += text;
  out += '\0';
}

std::string BinaryEncoder::summary(bool by_leaf) const {
  const Summary summary = summarize(profile_, by_leaf);
  std::string out;
  put(out, summary.total, summary.max_count, summary.max_head, summary.lines, summary.functions,
      summary.cutoffs.size());
  for (const kind::Cutoff& cutoff : summary.cutoffs)
    put(out, cutoff.share, cutoff.min_count, cutoff.counts);
  return out;
}

std::string BinaryEncoder::name_table(bool as_md5) const {
  std::string out;
  put(out, names_.size());
  for (const Name name : names_)
    as_md5 ? io::append_u64(out, pool_.guid(name)) : put_text(out, name);
  return out;
}

std::string BinaryEncoder::context_table() const {
  std::string out;
  put(out, context_order_.size());
  for (const uint32_t function_index : context_order_) {
    const Function& function = profile_.functions[function_index];
    put(out, function.callers.size() + 1);
    for (const Frame& frame : function.callers) {
      put_name(out, frame.name);
      put(out, frame.site);
    }
    put_name(out, function.root().name);
    put(out, Location());
  }
  return out;
}

void BinaryEncoder::put_lines(std::string& out, std::span<const Count> counts) const {
  put(out, std::ranges::count_if(counts, &Count::is_line));
  while (!counts.empty()) {
    const std::span<const Count> line = take_line(counts);
    put(out, line.front().location);
    put(out, line.front().value, line.size() - 1);
    for (const Count& target : line.subspan(1)) {
      put_name(out, target.name);
      put(out, target.value);
    }
  }
}

void BinaryEncoder::put_vtables(std::string& out, std::span<const Count> vtables) const {
  size_t sites = 0;
  for (std::span<const Count> rest = vtables; !rest.empty(); take_site(rest)) ++sites;
  put(out, sites);
  while (!vtables.empty()) {
    const std::span<const Count> site = take_site(vtables);
    put(out, site.front().location);
    put(out, site.size());
    for (const Count& type : site) {
      put_name(out, type.name);
      put(out, type.value);
    }
  }
}

void BinaryEncoder::put_function(std::string& out, size_t function_index) const {
  const Function& function = profile_.functions[function_index];
  const std::vector<uint32_t> inlinees = inlinee_counts(function);
  std::span<const Count> counts = function.counts;
  std::span<const Count> vtables = function.vtables;

  // A body's vtables come after all its inlinees.
  std::vector<std::pair<uint32_t, std::span<const Count>>> open;
  const auto close_down_to = [&](uint32_t body) {
    for (; !open.empty() && open.back().first != body; open.pop_back())
      put_vtables(out, open.back().second);
  };

  put(out, function.head, ids_[function_index]);
  for (uint32_t i = 0; i < function.bodies.size(); ++i) {
    const Body& body = function.bodies[i];
    if (i > 0) {
      close_down_to(body.parent);
      put(out, body.site);
      put_name(out, body.name);
    }
    put(out, body.total);
    put_lines(out, take_body(counts, i));
    put(out, inlinees[i]);
    if (with_vtables_) open.emplace_back(i, take_body(vtables, i));
  }
  close_down_to(kNoBody);
}

BinaryEncoder::Functions BinaryEncoder::functions(
    const std::function<bool(const Function&)>& is_included) const {
  Functions result;
  std::vector<std::pair<uint32_t, size_t>> offsets;
  for (size_t i = 0; i < profile_.functions.size(); ++i) {
    if (!is_included(profile_.functions[i])) continue;
    offsets.emplace_back(ids_[i], result.bodies.size());
    put_function(result.bodies, i);
  }
  if (!context_order_.empty()) std::ranges::sort(offsets);
  put(result.offsets, offsets.size());
  for (const auto& [id, offset] : offsets) put(result.offsets, id, offset);
  return result;
}

std::string BinaryEncoder::metadata(bool with_attributes) const {
  const bool with_checksums = (profile_.flags & kProbes) != 0;
  std::string out;
  if (!with_checksums && !with_attributes) return out;
  for (size_t function_index = 0; function_index < profile_.functions.size(); ++function_index) {
    const Function& function = profile_.functions[function_index];
    const std::vector<uint32_t> inlinees = inlinee_counts(function);
    put(out, ids_[function_index]);
    for (size_t i = 0; i < function.bodies.size(); ++i) {
      const Body& body = function.bodies[i];
      if (i > 0) {
        put(out, body.site);
        put_name(out, body.name);
      }
      if (with_checksums) put(out, body.checksum);
      if (with_attributes) put(out, body.attributes);
      if (!context_order_.empty()) break;  // The format has no metadata for a context's inlinees.
      put(out, inlinees[i]);
    }
  }
  return out;
}

std::string BinaryEncoder::symbol_list() const {
  std::string out;
  for (const Name symbol : profile_.symbols) put_text(out, symbol);
  return out;
}

}  // namespace profpipe::sample
