#include "targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "audit/audit.h"
#include "ingest/ingest.h"
#include "io/descriptor.h"
#include "match/match.h"
#include "memprof/hints/report.h"
#include "memprof/hints/site_log.h"
#include "merge/merge.h"
#include "names/demangle/structure.h"
#include "names/demangle/text.h"
#include "names/suffix.h"
#include "remarks/gcc/reader.h"
#include "remarks/yaml/reader.h"
#include "remarks/yaml/writer.h"
#include "sample/perf/llvm/elf_binary.h"
#include "stream/demangle.h"
#include "stream/intern.h"

namespace profpipe::fuzz {
namespace {

void ignore(const std::string& /*message*/) {}

/// Whether `action` ends without an Error.
bool attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    return false;
  }
  return true;
}

void promise(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// A file in memory, for the entry points that take a path.
class File {
 public:
  explicit File(std::string_view bytes) : file_(memfd_create("fuzz", 0)) {
    promise(::write(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
            "a scratch file");
  }
  std::string path() const { return concat("/dev/fd/", file_.get()); }
  std::string contents() const {
    std::string bytes(::lseek(file_.get(), 0, SEEK_END), '\0');
    promise(::pread(file_.get(), bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "a scratch file");
    return bytes;
  }

 private:
  io::Descriptor file_;
};

std::string written(const std::function<void(stream::Writer&)>& produce) {
  io::StringOutput output;
  stream::Writer writer(output);
  produce(writer);
  writer.finish();
  return output.text();
}

std::string merged(std::string_view bytes, std::string_view format = {}) {
  const File input(bytes);
  const File output("");
  merge::Options options;
  options.reading.inputs.files = {input.path()};
  options.output = output.path();
  if (!format.empty()) options.format = &kinds::format_named(format);
  merge::run(options, ignore);
  return output.contents();
}

/// What merge writes, it reads, and a stream is then the same.
void merge_and_back(std::string_view bytes) {
  std::string result;
  if (!attempt([&] { result = merged(bytes); })) return;
  promise(merged(result) == result, "a merged stream merges to itself");
  for (const auto format : {"text", "extbinary", "profdata", "proftext"}) {
    if (attempt([&] { result = merged(bytes, format); })) merged(result);
  }
}

/// The bytes are a recording of a stored program. The path is relative to the checkout.
void fuzz_recording(std::string_view bytes) {
  const std::string binary = "tests/data/perf/sorter";
  const File input(bytes);
  kinds::Options options;
  options.perf.open_binaries = sample::perf::open_binaries;
  const auto ingested = [&](const std::vector<std::string>& binaries) {
    return written([&](stream::Writer& writer) {
      ingest::run({input.path()}, binaries, options, 1, writer, ignore);
    });
  };
  io::Format format = io::Format::kUnknown;
  attempt([&] {
    io::Input start(input.path());
    format = io::detect_format(start);
  });
  if (format != io::Format::kPerfData && format != io::Format::kPerfScript) return;

  options.perf.skips_symbolization = true;
  if (!attempt([&] { ingested({}); })) return;
  options.perf.skips_symbolization = false;
  std::string result;
  const bool is_converted = attempt([&] {
    try {
      result = ingested({binary});
    } catch (const Error& error) {
      // guarded() would make a crash in our own estimation look like a damaged binary.
      promise(!std::string_view(error.what()).starts_with(binary + ": damaged"),
              "no recording makes a good binary look damaged");
      throw;
    }
  });
  if (is_converted) promise(attempt([&] { merged(result); }), "what ingest writes, merge reads");
}

void fuzz_remarks(std::string_view bytes) {
  const auto to_yaml = [](std::string text, const Warn& skip) {
    io::Input input = io::Input::from_memory("in", std::move(text));
    std::string yaml;
    remarks::read_yaml(
        input, [&](remarks::Remark& remark) { remarks::append_yaml(remark, yaml); }, skip);
    return yaml;
  };
  std::string yaml;
  if (attempt([&] { yaml = to_yaml(std::string(bytes), ignore); }))
    promise(to_yaml(yaml, {}) == yaml, "the YAML that we write reads back the same");
}

void fuzz_gcc_record(std::string_view bytes) {
  attempt([&] {
    io::Input input = io::Input::from_memory("in", std::string(bytes));
    remarks::read_gcc_record(input,
                             [](remarks::Remark& remark) {
                               promise(!remark.arguments.empty(), "a remark has a message");
                             },
                             {});
  });
}

void fuzz_stream(std::string_view bytes) {
  merge_and_back(bytes);
  const File input(bytes);
  const std::vector<std::string> paths = {input.path()};
  attempt([&] {
    written([&](stream::Writer& writer) {
      stream::GuidNames guids(paths);
      stream::DemanglingCopier copier(writer, {}, &guids, ignore);
      stream::for_each_record(paths, 1, [&](const stream::Record& record) { copier.copy(record); });
      copier.finish();
    });
  });
  attempt([&] {
    memprof::ReportOptions options;
    options.inputs = paths;
    options.output = "/dev/null";
    options.settings.callsite_threshold = 50;
    memprof::report_hints(options, ignore);
  });
  attempt([&] { audit::run({.inputs = paths, .output = "/dev/null"}, ignore); });
  attempt([&] {
    match::Options options;
    options.inputs = options.symbols = paths;
    written([&](stream::Writer& writer) { match::run(options, writer, ignore, ignore); });
  });
}

/// The bytes are the symbols of a build, against which fixed profiles of each sort are matched.
void fuzz_match(std::string_view bytes) {
  static const std::array profiles = {
      merged("f:90:5\n 1: 20 g:10\n 2.1: 30\n 4: h:40\n  1: 40 k:9\ng.llvm.1:10:10\n 1: 10\n"),
      merged(
          "f:90:5\n 1: 20\n 2: 30 g:10\n 3: h:40\n  1: 40\n  !CFGChecksum: 2\n !CFGChecksum: 1\n"),
      merged(
          "[f]:50:5\n 1: 50 g:10\n !CFGChecksum: 1\n[f:1 @ g]:10:10\n 1: 10\n !CFGChecksum: 3\n")};
  const File symbols(bytes);
  for (const std::string& profile : profiles) {
    const File input(profile);
    match::Options options;
    options.inputs = {input.path()};
    options.symbols = {symbols.path()};
    std::string result;
    const auto run = [&](stream::Writer& writer) { match::run(options, writer, ignore, ignore); };
    if (attempt([&] { result = written(run); }))
      promise(attempt([&] { merged(result); }), "what match writes, merge reads");
  }
}

/// The first line has the profile and the symbols of the old build, with tabs for line breaks. The
/// rest is the symbols of the new build.
void fuzz_repair(std::string_view bytes) {
  const size_t end = std::min(bytes.find('\n'), bytes.size());
  std::string old_records(bytes.substr(0, end));
  std::ranges::replace(old_records, '\t', '\n');
  const File old(old_records);
  const File symbols(bytes.substr(end));
  match::Options options;
  options.inputs = options.old_symbols = {old.path()};
  options.symbols = {symbols.path()};
  attempt([&] {
    written([&](stream::Writer& writer) { match::run(options, writer, ignore, ignore); });
  });
}

/// The bytes are a diff of a.c, in which `f` may have been renamed to `g` and `h` may have moved.
void fuzz_diff(std::string_view bytes) {
  static const File profile(
      merged("f:90:5\n 1: 20 h:10\n 2.1: 30\n 65534: 9\n 4: h:40\n  1: 40\nh:10:10\n 1: 10\n"));
  static const File symbols(
      R"({"kind":"symbol","function":"g","file":"/src/a.c","line":3,"locations":[{"offset":1},)"
      R"({"offset":2,"calls":[{"function":"h"}]},{"offset":5,"calls":[{"function":"h"}]}]})"
      "\n"
      R"({"kind":"symbol","function":"h","file":"a.c","line":12,"locations":[{"offset":2}]})"
      "\n");
  const File diff(bytes);
  match::Options options;
  options.inputs = {profile.path()};
  options.symbols = {symbols.path()};
  options.diffs = {diff.path()};
  std::string result;
  const auto run = [&](stream::Writer& writer) { match::run(options, writer, ignore, ignore); };
  if (attempt([&] { result = written(run); }))
    promise(attempt([&] { merged(result); }), "what match writes, merge reads");
}

void fuzz_intern(std::string_view bytes) {
  const auto copied = [](std::string_view text, bool expands) {
    io::Input input = io::Input::from_memory("in", std::string(text));
    return written(
        [&](stream::Writer& writer) { stream::InternCopier(writer, expands, 400).copy(input); });
  };
  std::string plain;
  if (attempt([&] { plain = copied(bytes, true); }))
    promise(copied(copied(plain, false), true) == plain, "expanding undoes interning");
}

void fuzz_site_log(std::string_view bytes) {
  attempt([&] {
    io::Input input = io::Input::from_memory("in", std::string(bytes));
    memprof::read_site_log(input);
  });
}

void fuzz_names(std::string_view bytes) {
  names::StructureParser().parse(bytes);
  names::profile_name(bytes);
  names::shortened(bytes);
  const File input(bytes);
  for (const auto style : {names::Style::kFull, names::Style::kNoParams, names::Style::kShort}) {
    io::StringOutput output;
    attempt([&] { names::demangle_text({input.path()}, {style, ""}, 1, output, ignore); });
  }
  attempt([&] { stream::GuidNames({input.path()}); });
}

}  // namespace

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> all = {
      {"profraw", merge_and_back},     {"profdata", merge_and_back},
      {"proftext", merge_and_back},    {"sample-text", merge_and_back},
      {"extbinary", merge_and_back},   {"gcc", merge_and_back},
      {"remark-yaml", fuzz_remarks},   {"stream", fuzz_stream},
      {"match", fuzz_match},           {"repair", fuzz_repair},
      {"intern", fuzz_intern},         {"site-log", fuzz_site_log},
      {"names", fuzz_names},           {"perf-data", fuzz_recording},
      {"perf-script", fuzz_recording}, {"diff", fuzz_diff},
      {"remark-gcc", fuzz_gcc_record}};
  return all;
}

}  // namespace profpipe::fuzz
