#include "audit/auditor.h"

#include <algorithm>
#include <set>

#include "ctxprof/records.h"

namespace profpipe::audit {

std::string_view Auditor::keep(std::string_view text) {
  return strings_[strings_.add(text).number];
}

void Auditor::read_symbol(const symbols::SymbolRecord& symbol) {
  const uint32_t module = modules_.add(symbol.module().value_or(inputs_.back())).number;
  has_bodies_.resize(modules_.size());
  const std::string_view name = keep(symbol.name());
  Function& function = functions_[symbol.guid()];
  if (function.name.empty() || name < function.name) function.name = name;
  if (const auto demangled = symbol.demangled()) function.demangled = keep(*demangled);
  const std::string_view file = keep(symbol.file().value_or(""));
  const uint32_t line = symbol.line().value_or(0);
  if (!file.empty() &&
      (function.file.empty() || std::tie(file, line) < std::tie(function.file, function.line))) {
    function.file = file;
    function.line = line;
  }

  const std::optional<symbols::Body> body = symbol.body();
  if (!body) return;
  has_bodies_[module] = true;
  is_optimized_ |= symbol.is_optimized();
  const std::string_view linkage = symbol.linkage();
  function.is_external |= linkage == "external";
  function.is_available_externally |= linkage == "available_externally";
  function.is_replaceable |= linkage.starts_with("weak") || linkage.starts_with("linkonce") ||
                             (function.is_external && function.is_available_externally);
  const Copy copy{*body, strings_.add(linkage).number, symbol.checksum()};
  const auto hashes = [](const Copy& one) { return std::pair(one.body.code, one.body.unwinding); };
  auto known = std::ranges::find(function.copies, hashes(copy), hashes);
  if (known == function.copies.end()) known = function.copies.insert(known, copy);
  known->body.can_be_inlined |= copy.body.can_be_inlined;
  known->body.counters = std::max(known->body.counters, copy.body.counters);
  known->checksum = std::max(known->checksum, copy.checksum);
  if (linkage > strings_[known->linkage])
    known->linkage = copy.linkage;  // The weak linkages sort last, so they are preferred.
  if (known->modules.empty() || known->modules.back() != module) known->modules.push_back(module);
  if (!file.empty() && !llvm::is_contained(known->definitions, std::pair(file, line)))
    known->definitions.emplace_back(file, line);
}

void Auditor::add(sample::Function& function) {
  for (const sample::Body& body : function.bodies) {
    if (body.checksum == 0) continue;
    ProfiledVersion& version = checksums_[body.name][body.checksum];
    if (version.source.empty()) version.source = concat(inputs_.back(), ":", function.line);
    version.checksum = body.checksum;
    version.weight = llvm::SaturatingAdd(version.weight, body.total);
  }
}

void Auditor::add_counters(const instr::Record& record) {
  ProfiledVersion& version = hashes_[{record.name, record.is_context_sensitive()}][record.hash];
  if (version.source.empty()) version.source = kind::describe(record.origin, inputs_);
  version.hash = record.hash;
  version.counters = record.counters.size();
  version.weight = llvm::SaturatingAdd(version.weight, record.total());
}

void Auditor::read(io::Input& input) {
  inputs_.push_back(input.name());
  names::Interner names(pool_);
  sample::RecordReader samples(names, *this);
  instr::RecordReader counters(names, inputs_.size() - 1,
                               [this](const instr::Record& record) { add_counters(record); });
  ctxprof::Forest forest;
  stream::Reader(input).for_each([&](const stream::Record& record) {
    if (record.kind() == symbols::kSymbolKind) return read_symbol(symbols::SymbolRecord(record));
    if (!samples.read(record) && !counters.read(record) &&
        ctxprof::read_record(record, forest, labels_))
      layouts_.add(forest, 1, {inputs_.size() - 1, record.line_number()});
  });
}

Finding Auditor::finding_for(uint64_t guid) const {
  Finding finding;
  finding.guid = guid;
  if (const auto label = labels_.find(guid); label != labels_.end())
    finding.function = label->second.function;
  if (const names::Name name = pool_.find(guid); name != names::Name::kNone)
    finding.function = pool_.text(name);
  const auto known = functions_.find(guid);
  if (known == functions_.end()) return finding;
  const Function& function = known->second;
  finding.function = function.name;
  finding.demangled = function.demangled;
  finding.file = function.file;
  finding.line = function.line;
  for (const Copy& copy : function.copies) {
    std::set<std::string_view> modules;
    for (const uint32_t module : copy.modules) modules.insert(modules_[module]);
    finding.variants.push_back({copy.body,
                                std::string(strings_[copy.linkage]),
                                copy.checksum,
                                {modules.begin(), modules.end()}});
    for (const auto& [file, line] : copy.definitions)
      finding.variants.back().definitions.insert({std::string(file), line});
  }
  std::ranges::sort(finding.variants, {}, [](const Variant& variant) {
    return std::tuple(~variant.modules.size(), std::string_view(variant.modules.front()),
                      variant.body.unwinding);
  });
  return finding;
}

std::vector<Finding> Auditor::findings(const Warn& warn) {
  const auto without_bodies = static_cast<size_t>(std::ranges::count(has_bodies_, false));
  constexpr std::string_view kAdvice = "; run symbols on IR, bitcode or LTO objects";
  if (without_bodies == modules_.size())
    throw Error("the input has no symbol with a body", kAdvice);
  if (without_bodies > 0) {
    const auto first =
        static_cast<uint32_t>(std::ranges::find(has_bodies_, false) - has_bodies_.begin());
    warn(concat("no bodies are known for ", counted(without_bodies, "module"), ", such as ",
                printable(modules_[first]), kAdvice));
  }
  if (is_optimized_) warn("some modules are optimized, so inlining alone can make bodies differ");

  std::map<uint64_t, Finding> found;
  const auto finding = [&](uint64_t guid) -> Finding& {
    const auto known = found.find(guid);
    return known != found.end() ? known->second : found[guid] = finding_for(guid);
  };
  for (const auto& [guid, function] : functions_) {
    if (function.is_replaceable && function.copies.size() > 1) finding(guid);
  }
  for (const ctxprof::Conflict& conflict : layouts_.conflicts()) {
    for (const ctxprof::CounterLayout& layout : conflict.layouts)
      finding(conflict.guid)
          .conflict.push_back({layout.counters, 0, layout.entries, source_of(layout, inputs_)});
  }
  const auto add_conflict = [&](names::Name name, const auto& versions) {
    if (versions.size() < 2) return;
    for (const auto& [key, version] : versions)
      finding(pool_.guid(name)).conflict.push_back(version);
  };
  for (const auto& [name, versions] : checksums_) add_conflict(name, versions);
  for (const auto& [key, versions] : hashes_) add_conflict(key.first, versions);

  std::vector<Finding> sorted;
  sorted.reserve(found.size());
  for (auto& [guid, one] : found) sorted.push_back(std::move(one));
  std::ranges::stable_sort(sorted, {}, [](const Finding& one) {
    return std::pair(one.function.empty(), std::string_view(one.function));
  });
  return sorted;
}

std::string Auditor::scope() const {
  const auto replaceable = std::ranges::count_if(
      functions_, [](const auto& entry) { return entry.second.is_replaceable; });
  return concat(counted(replaceable, "replaceable function"), " in ",
                counted(modules_.size(), "module"));
}

}  // namespace profpipe::audit
