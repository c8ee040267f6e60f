#include "sample/gcc/reader.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <set>
#include <vector>

#include "io/bytes.h"

namespace profpipe::sample {
namespace {

constexpr uint32_t kSummaryTag = 0xa8000000;
constexpr uint32_t kNamesTag = 0xaa000000;
constexpr uint32_t kFunctionsTag = 0xac000000;
constexpr uint32_t kIndirectCallHistogram = 7;
constexpr uint32_t kNewestVersion = 3;

/// A version above this one is four letters that stand for a release of GCC, such as "407*".
constexpr uint32_t kMaxNumberedVersion = 0xffffff;

/// The bytes of a summary before its list of cutoffs, and of each cutoff.
constexpr size_t kSummaryFieldsSize = 5 * sizeof(uint64_t);
constexpr size_t kCutoffSize = sizeof(uint32_t) + 2 * sizeof(uint64_t);

class GccReader {
 public:
  GccReader(std::string_view file, const std::string& name, names::Interner& names)
      : file_(file), name_(name), in_(file, name), names_(names) {}

  void read(Sink& sink, const Warn& warn) {
    read_header();
    if (version_ >= 3 && next_is(kSummaryTag)) skip_summary();
    start_section(kNamesTag, "name table");
    read_names();
    start_section(kFunctionsTag, "function section");
    for (uint32_t left = word(); left > 0; --left) {
      if (read_function()) sink.add(function_);
    }
    // The module groups and working sets that follow mean nothing to LLVM.
    if (has_second_header())
      throw Error(name_, ": another profile follows the first; give the files one by one");
    if (nameless_ > 0)
      warn(concat(name_, ": left out ", counted(nameless_, "function"), " without a name"));
  }

 private:
  struct TableEntry {
    Name name;  // It is kNone for the empty name, with which every table starts.
    uint32_t source_file;
  };

  struct OpenBody {
    uint32_t index;
    uint32_t inlinees_left;
  };

  uint32_t word() { return llvm::support::endian::read32le(in_.bytes(sizeof(uint32_t)).data()); }

  bool next_is(uint32_t tag) const {
    return in_.remaining() >= sizeof tag &&
           llvm::support::endian::read32le(file_.data() + file_.size() - in_.remaining()) == tag;
  }

  bool has_second_header() const {
    constexpr size_t kHeaderSize = 3 * sizeof(uint32_t);
    for (size_t at = file_.size() - in_.remaining();
         (at = file_.find("adcg", at)) != std::string_view::npos; ++at) {
      if (at + kHeaderSize + sizeof(uint32_t) > file_.size()) return false;
      const uint32_t tag = llvm::support::endian::read32le(file_.data() + at + kHeaderSize);
      if (tag == kNamesTag || tag == kSummaryTag) return true;
    }
    return false;
  }

  void read_header() {
    word();  // The magic number is how the format was recognized.
    version_ = word();
    const uint32_t stamp = word();
    if (version_ > kMaxNumberedVersion) {
      // Arc counters have the same magic number, but the stamp of a compilation and other sections.
      if (!next_is(kNamesTag) && (stamp != 0 || in_.remaining() >= sizeof(uint32_t))) {
        throw Error(name_,
                    ": expected a sample profile, found the counters of a .gcda file; they are "
                    "for gcov, gcov-tool and GCC's -fprofile-use");
      }
      version_ = 1;
    } else if (version_ == 0 || version_ > kNewestVersion) {
      throw Error(name_, ": expected version 1 to ", kNewestVersion,
                  " of GCC's sample profiles, found ", version_,
                  "; write it with create_gcov --gcov_version=2");
    }
  }

  void skip_summary() {
    word();
    in_.bytes(kSummaryFieldsSize);
    for (uint64_t left = in_.u64(); left > 0; --left) in_.bytes(kCutoffSize);
  }

  void start_section(uint32_t tag, std::string_view what) {
    if (const uint32_t found = word(); found != tag)
      in_.fail("expected the ", what, ", found the tag 0x", std::hex, found);
    word();  // Writers disagree on the unit of the section's length, and GCC ignores it.
  }

  std::string_view string(uint64_t unit) {
    const std::string_view padded = in_.bytes(word() * unit);
    return padded.substr(0, padded.find('\0'));
  }

  /// Whether the strings of the name table end at the next section if they are measured in bytes.
  bool fits_in_bytes() const {
    std::string_view rest = file_.substr(file_.size() - in_.remaining());
    const auto take = [&]() -> uint64_t {
      if (rest.size() < sizeof(uint32_t)) return UINT64_MAX;
      return llvm::support::endian::read32le(
          std::exchange(rest, rest.substr(sizeof(uint32_t))).data());
    };
    for (uint64_t left = take(); left > 0; --left) {
      const uint64_t size = take();
      if (size > rest.size()) return false;
      rest.remove_prefix(size);
    }
    return take() == kFunctionsTag;
  }

  void read_names() {
    // Since version 3 exists, create_gcov writes the strings of version 2 under its default
    // version.
    const uint64_t unit = version_ >= 2 || fits_in_bytes() ? 1 : sizeof(uint32_t);
    for (uint32_t left = version_ >= 3 ? word() : 0; left > 0; --left) string(unit);
    for (uint32_t left = word(); left > 0; --left) {
      const std::string_view text = string(unit);
      table_.push_back(
          {text.empty() ? Name::kNone : names_.intern(text), version_ >= 3 ? word() : 0});
    }
  }

  const TableEntry& entry(uint64_t index) {
    if (index >= table_.size())
      in_.fail("expected one of ", counted(table_.size(), "name"), ", found the index ", index);
    if (table_[index].name == Name::kNone) ++nameless_;
    return table_[index];
  }

  Location location() {
    const uint32_t packed = word();
    return {packed >> 16, packed & 0xffff};
  }

  /// Reads a body up to its inlinees.
  void open_body(Name name, Location site, uint32_t parent) {
    if (open_.size() > kMaxInlineDepth)
      in_.fail("inlining is deeper than the limit of ", kMaxInlineDepth, " levels");
    const auto index = static_cast<uint32_t>(function_.bodies.size());
    Body& body = function_.bodies.emplace_back(Body{.site = site, .parent = parent, .name = name});
    uint32_t lines_left = word();
    open_.push_back({index, word()});
    for (; lines_left > 0; --lines_left) {
      const Location line = location();
      uint32_t targets_left = word();
      const uint64_t count = in_.u64();
      body.total = llvm::SaturatingAdd(body.total, count);
      function_.counts.push_back({line, index, Name::kNone, count});
      for (; targets_left > 0; --targets_left) read_target(line, index);
    }
  }

  void read_target(Location line, uint32_t body) {
    if (const uint32_t type = word(); type != kIndirectCallHistogram)
      in_.fail("expected the target of an indirect call, found a histogram of type ", type);
    const Name target = entry(in_.u64()).name;
    const uint64_t count = in_.u64();
    if (target != Name::kNone) function_.counts.push_back({line, body, target, count});
  }

  /// Returns false if the function has no name.
  bool read_function() {
    function_.clear();
    function_.head = in_.u64();
    if (version_ >= 3) in_.u64();  // Skip the time of the first sample.
    const TableEntry& own = entry(word());
    const size_t nameless_before = nameless_;
    open_body(own.name, {}, kNoBody);
    while (!open_.empty()) {
      const uint32_t index = open_.back().index;
      if (open_.back().inlinees_left-- > 0) {
        const Location site = location();
        open_body(entry(word()).name, site, index);
        continue;
      }
      open_.pop_back();
      if (open_.empty()) break;
      uint64_t& total = function_.bodies[open_.back().index].total;
      total = llvm::SaturatingAdd(total, function_.bodies[index].total);
    }
    if (own.name == Name::kNone) return false;
    if (nameless_ > nameless_before) drop_nameless_inlinees();

    // The samples of a function are written again for each of its aliases. Like LLVM and AutoFDO,
    // we add only the head count of a repetition.
    const std::pair key(own.name, own.source_file);
    if (with_samples_.contains(key)) {
      function_.counts.clear();
      for (Body& body : function_.bodies) body.total = 0;
    } else if (function_.root().total > 0) {
      with_samples_.insert(key);
    }
    return true;
  }

  void drop_nameless_inlinees() {
    std::vector<bool> is_kept(function_.bodies.size());
    std::vector<uint32_t> kept;
    for (uint32_t i = 0; i < function_.bodies.size(); ++i) {
      const Body& body = function_.bodies[i];
      is_kept[i] = i == 0 || (body.name != Name::kNone && is_kept[body.parent]);
      if (is_kept[i]) kept.push_back(i);
    }
    select_bodies(function_, kept);
  }

  std::string_view file_;
  const std::string& name_;
  io::ByteReader in_;
  names::Interner& names_;
  uint32_t version_ = 0;
  std::vector<TableEntry> table_;
  Function function_;
  std::vector<OpenBody> open_;
  std::set<std::pair<Name, uint32_t>> with_samples_;
  size_t nameless_ = 0;
};

}  // namespace

void read_gcc(std::string_view file, const std::string& name, names::Interner& names, Sink& sink,
              const Warn& warn) {
  GccReader(file, name, names).read(sink, warn);
}

}  // namespace profpipe::sample
