#include "sample/views/overlap.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "names/demangle/demangler.h"
#include "names/rust_paths.h"
#include "stream/function_field.h"
#include "support/text.h"

namespace profpipe::sample {
namespace {

using Counts = Overlap::Counts;

double share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// The sample counts of both profiles. A line is identified by a hash of its context, inline stack
/// and location.
struct Tables {
  void add(const Profile& profile, const names::Pool& pool, uint64_t Counts::* side) {
    std::vector<uint64_t> path_hashes;
    for (const Function& function : profile.functions) {
      uint64_t top = 0;
      for (const Frame& frame : function.callers)
        top = mix(mix(top, pool.guid(frame.name)), frame.site.key());
      path_hashes.clear();
      for (const Body& body : function.bodies) {
        const uint64_t site =
            mix(body.parent == kNoBody ? top : path_hashes[body.parent], body.site.key());
        path_hashes.push_back(mix(site + body.checksum, pool.guid(body.name)));
      }
      Counts& own = functions[function.root().name];
      for (const Count& count : function.counts) {
        if (!count.is_line() || count.value == 0) continue;
        for (Counts* counts :
             {&all, &own, &lines[mix(path_hashes[count.body], count.location.key())]})
          counts->*side = llvm::SaturatingAdd(counts->*side, count.value);
      }
    }
  }

  Counts all;
  std::map<Name, Counts> functions;
  std::unordered_map<uint64_t, Counts> lines;
};

std::string decimal(double value) { return llvm::formatv("{0:F3}", value); }

void for_each_name(Profile& profile, const std::function<void(Name&)>& visit) {
  for (Function& function : profile.functions) {
    for (Frame& frame : function.callers) visit(frame.name);
    for (Body& body : function.bodies) visit(body.name);
  }
}

}  // namespace

void unify_rust_names(Profile& before, Profile& after, const names::Pool& pool, const Warn& warn) {
  std::array<std::vector<Name>, 2> builds;
  for_each_name(before, [&](Name name) { builds[0].push_back(name); });
  for_each_name(after, [&](Name name) { builds[1].push_back(name); });
  const names::RustAliases aliases(builds, pool);
  for (Profile* profile : {&before, &after})
    for_each_name(*profile, [&](Name& name) { name = aliases(name); });
  aliases.warn_if_used(warn);
}

Overlap overlap(const Profile& before, const Profile& after, const names::Pool& pool, size_t top) {
  Tables tables;
  tables.add(before, pool, &Counts::before);
  tables.add(after, pool, &Counts::after);
  const Counts all = tables.all;
  Overlap result{all, 0, 0, {}};
  long double lesser = 0;
  long double greater = 0;
  for (const auto& [line_hash, line] : tables.lines) {
    result.by_share += std::min(share(line.before, all.before), share(line.after, all.after));
    lesser += static_cast<long double>(std::min(line.before, line.after));
    greater += static_cast<long double>(std::max(line.before, line.after));
  }
  result.by_count = greater == 0 ? 0 : static_cast<double>(100 * lesser / greater);

  std::vector<Overlap::Change> changes;
  for (const auto& [name, counts] : tables.functions) {
    if (__uint128_t{counts.after} * all.before == __uint128_t{counts.before} * all.after) continue;
    changes.push_back(
        {name, counts, share(counts.after, all.after) - share(counts.before, all.before)});
  }
  const names::Order order(pool);
  std::ranges::sort(changes, {}, [&](const Overlap::Change& change) {
    return std::pair(-change.points, order.rank(change.name));
  });
  for (size_t i = 0; i < changes.size(); ++i) {
    if ((changes[i].points > 0 ? i : changes.size() - 1 - i) < top)
      result.changes.push_back(changes[i]);
  }
  return result;
}

void write_overlap(const Overlap& overlap, const names::Pool& pool, stream::Writer& writer) {
  writer.record("sample-overlap", [&](stream::JsonWriter& json) {
    json.key("overlap").raw(decimal(overlap.by_share));
    json.key("count_overlap").raw(decimal(overlap.by_count));
    json.key("old").number(overlap.samples.before);
    json.key("new").number(overlap.samples.after);
  });
  for (const Overlap::Change& change : overlap.changes) {
    writer.record("sample-change", [&](stream::JsonWriter& json) {
      stream::write_function(json, pool, change.name);
      json.key("old").number(change.samples.before);
      json.key("new").number(change.samples.after);
      json.key("gain").raw(decimal(change.points));
    });
  }
}

std::string format_overlap(const Overlap& overlap, const names::Pool& pool, const Warn& warn) {
  const Counts all = overlap.samples;
  std::string text = llvm::formatv(
      "Overlap: {0:F3}% by share, {1:F3}% by count, of {2} and {3} samples\n", overlap.by_share,
      overlap.by_count, with_commas(all.before), with_commas(all.after));
  if (!overlap.changes.empty()) text += "\n  points     old     new  function\n";
  names::Demangler demangler({names::Style::kShort, ""}, warn);
  for (const Overlap::Change& change : overlap.changes) {
    text += llvm::formatv(
        "{0,8}{1,8}{2,8}  {3}\n", (change.points > 0 ? "+" : "") + decimal(change.points),
        percent(change.samples.before, all.before), percent(change.samples.after, all.after),
        printable(demangler(pool.label(change.name))));
  }
  return text;
}

}  // namespace profpipe::sample
