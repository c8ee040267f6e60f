#include "remarks/gcc/reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "names/suffix.h"
#include "remarks/gcc/parser.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

using gcc::Item;

/// The other qualities are guesses that compare only within one function.
constexpr std::array<std::string_view, 4> kProfiledQualities = {"precise", "adjusted", "afdo",
                                                                "guessed"};

/// GCC names no record. These verdicts are told by their first words, and the others are named
/// after the function of GCC that wrote them.
struct Verdict {
  std::string_view words;
  std::string_view name;
};
constexpr std::array kVerdicts = std::to_array<Verdict>({
    {"loop vectorized", "Vectorized"},
    {"epilogue loop vectorized", "Vectorized"},
    {"couldn't vectorize loop", "NotVectorized"},
    {"basic block part vectorized", "BlockVectorized"},
    {"basic block vectorized", "BlockVectorized"},
    {"Inlining", "Inlined"},
    {"Inlined", "Inlined"},
    {"not inlinable", "NotInlined"},
    {"will not early inline", "NotInlined"},
});

std::optional<SourceLocation> convert(const gcc::Location& location) {
  if (location.file.empty()) return std::nullopt;
  return SourceLocation{location.file, location.line, location.column};
}

/// Drops the number of a node, as in "main/12", which any edit changes.
std::string_view without_node_number(std::string_view name) {
  const size_t slash = name.rfind('/');
  const bool has_number = slash != std::string_view::npos && parse_number(name.substr(slash + 1));
  return has_number ? name.substr(0, slash) : name;
}

/// The inliner writes "CALLER -> CALLEE" or "CALLEE into CALLER".
void tell_caller_from_callee(std::vector<Argument>& arguments) {
  const auto first = std::ranges::find(arguments, "Function", &Argument::key);
  if (arguments.end() - first < 3) return;
  const auto second = std::ranges::find(first + 1, arguments.end(), "Function", &Argument::key);
  if (second == arguments.end()) return;
  const bool starts_with_caller = first[1].value.find("->") != std::string_view::npos;
  first->key = starts_with_caller ? "Caller" : "Callee";
  second->key = starts_with_caller ? "Callee" : "Caller";
}

class Converter {
 public:
  explicit Converter(const std::function<void(Remark&)>& visit) : visit_(visit) {}

  void add(gcc::Record& record) {
    if (record.kind == "scope") return;
    if (record.chain.empty()) return write(record);
    if (record.function.empty()) return held_.push_back(std::move(record));
    symbols_.try_emplace(record.chain.back().function, names::without_suffixes(record.function));
    write(record);
  }

  /// A pass over the whole unit knows a function only by its readable name. Its symbol is taken
  /// from the records of the other passes, which come later.
  void finish() {
    for (gcc::Record& record : held_) {
      const std::string& name = record.chain.back().function;
      const auto symbol = symbols_.find(name);
      record.function = symbol == symbols_.end() ? name : symbol->second;
      write(record);
    }
  }

 private:
  /// GCC appends whatever it prints to its dump files to the last record. A message therefore ends
  /// with its first line.
  void add_message(const std::vector<Item>& items) {
    constexpr std::array<std::string_view, 4> kKeys = {"String", "Function", "Statement",
                                                       "Expression"};
    for (const Item& item : items) {
      std::string_view text = item.text;
      if (remark_.arguments.empty()) text = trim_start(text);
      const bool is_last = text.ends_with('\n');
      if (is_last) text = trim_end(text);
      if (item.type == Item::Type::kFunction) text = without_node_number(text);
      if (!text.empty())
        remark_.arguments.push_back({word_for(item.type, kKeys), text, convert(item.location)});
      if (is_last) break;
    }
    if (remark_.pass.ends_with("inline")) tell_caller_from_callee(remark_.arguments);
  }

  /// Appends " (in f, inlined into g at a.c:3:9)".
  void add_chain(const std::vector<gcc::Link>& chain) {
    if (chain.size() < 2) return;
    std::vector<Argument>& arguments = remark_.arguments;
    call_sites_.clear();
    for (const gcc::Link& link : chain) {
      arguments.push_back({"String", &link == chain.data() ? " (in " : ", inlined into "});
      arguments.push_back({"Function", link.function});
      if (link.site.file.empty()) continue;
      call_sites_.push_back(concat(link.site.file, ":", link.site.line, ":", link.site.column));
      arguments.push_back({"String", " at "});
      arguments.push_back({"CallSite", call_sites_.back(), convert(link.site)});
    }
    arguments.push_back({"String", ")"});
  }

  void classify(const gcc::Record& record) {
    remark_.type = Type::kAnalysis;
    remark_.name = record.is_nested ? kGccDetail : kGccNote;
    if (record.kind != "success" && (record.kind != "failure" || record.is_nested)) return;
    const auto* verdict = std::ranges::find_if(kVerdicts, [&](const Verdict& one) {
      return remark_.arguments.front().value.starts_with(one.words);
    });
    remark_.name = verdict != kVerdicts.end() ? verdict->name : std::string_view(record.emitter);
    // The vectorizer's other failures are the reasons for the verdict that follows them.
    if (record.kind == "failure" && remark_.is_about_loop() && verdict == kVerdicts.end()) return;
    remark_.type = record.kind == "success" ? Type::kPassed : Type::kMissed;
  }

  void write(const gcc::Record& record) {
    remark_.clear();
    remark_.pass = record.pass;
    if (remark_.pass.empty()) remark_.pass = "gcc";  // An empty name is the vectorizer's in LLVM.
    remark_.function = record.function;
    remark_.location = convert(record.location);
    if (llvm::is_contained(kProfiledQualities, record.quality)) remark_.hotness = record.count;
    add_message(record.message);
    if (remark_.arguments.empty()) return;
    classify(record);
    if (!remark_.is_bookkeeping()) add_chain(record.chain);
    visit_(remark_);
  }

  const std::function<void(Remark&)>& visit_;
  Remark remark_;
  std::deque<std::string> call_sites_;
  llvm::StringMap<std::string> symbols_;  // By readable name.
  std::deque<gcc::Record> held_;
};

}  // namespace

void read_gcc_record(io::Input& input, const std::function<void(Remark&)>& visit,
                     const Warn& skip) {
  // An error of the visitor, such as a full disk, is not one of the file.
  bool is_visiting = false;
  Converter converter(visit);
  try {
    gcc::parse(input, [&](gcc::Record& record) {
      is_visiting = true;
      converter.add(record);
      is_visiting = false;
    });
  } catch (const Error& error) {
    if (!skip || is_visiting) throw;
    skip(error.what());
  }
  converter.finish();
}

}  // namespace profpipe::remarks
