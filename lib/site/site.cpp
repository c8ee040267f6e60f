#include "site/site.h"

#include <llvm/Support/MemoryBuffer.h>
#include <malloc.h>

#include <deque>
#include <filesystem>
#include <set>

#include "cli/progress.h"
#include "io/atomic/staging.h"
#include "site/assets.h"
#include "site/match_section.h"
#include "site/memory_section.h"
#include "site/profiles/change_section.h"
#include "site/profiles/instr_section.h"
#include "site/profiles/sample_section.h"
#include "site/remarks/data_files.h"
#include "site/remarks/index_page.h"
#include "site/source_pages.h"
#include "site/variant_section.h"
#include "support/parallel.h"

namespace profpipe::site {
namespace {

namespace fs = std::filesystem;

/// Everything in the inputs but the remarks.
class Sections {
 public:
  explicit Sections(const SourceOptions& sources) : report(sources) {
    for (const std::string& directory : sources.directories) {
      if (!fs::is_directory(directory))
        throw Error(printable(directory), ": expected a directory of sources");
    }
  }

  std::array<Section*, 6> all() {
    return {&samples_, &counters_, &changes_, &matches_, &variants_, &memory_};
  }

  void read(const stream::Record& record) {
    has_contexts_ |= record.kind() == "memprof";
    report.definitions.read(record);
    for (Section* section : all()) section->read(record);
  }

  void finish(const Warn& warn) {
    if (has_contexts_ && memory_.is_empty())
      warn("MemProf contexts are shown as hints; pipe them through hint-report --format jsonl");
    for (Section* section : all()) section->finish(report, warn);
  }

  Report report;

 private:
  SampleSection samples_;
  InstrSection counters_;
  ChangeSection changes_;
  MatchSection matches_;
  VariantSection variants_;
  MemorySection memory_;
  bool has_contexts_ = false;
};

/// Reads the inputs. The set of remarks is freed on return, which makes room for their names.
RemarkTable read_inputs(const Options& options, Sections& sections, const Warn& warn) {
  remarks::Set set(options.inputs, options.threads,
                   [&](const stream::Record& one) { sections.read(one); });
  set.seal();
  sections.finish(warn);
  return {set, sections.report.heat, sections.report.catalog};
}

/// Returns the names of the pages within files/.
std::vector<std::string> write_sources(const Report& report, const RemarkTable& remarks,
                                       const Page::Frame& frame, const io::Staging& site,
                                       unsigned threads) {
  const SourcePages pages(report.catalog, report.heat, remarks);
  const std::vector<Catalog::File>& files = report.catalog.files();
  std::vector<std::string> names(files.size());
  cli::Progress progress("render", files.size(), "file");
  for_each_index(files.size(), threads, [&](size_t i, unsigned) {
    names[i] = files[i].page;
    if (!names[i].empty()) site.write("files/" + names[i], pages.html(i, frame));
    progress.step();
  });
  return names;
}

/// Removes the files that an earlier run left in `directory`, which would show the wrong remarks.
void remove_others(const fs::path& directory, const std::vector<std::string>& written,
                   bool (*is_own_name)(std::string_view)) {
  if (!fs::is_directory(directory)) return;
  const std::set<std::string> current(written.begin(), written.end());
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (is_own_name(name) && !current.contains(name)) fs::remove(entry);
  }
}

/// Removes the page that an earlier run wrote for a section. A user's file of the same name is
/// kept.
void remove_page(const fs::path& html) {
  const auto old = llvm::MemoryBuffer::getFile(html.string());
  if (old && is_own_page((*old)->getBuffer())) fs::remove(html);
}

void warn_of_missing_sources(const Catalog& catalog, const Warn& warn) {
  FewWarnings missing(warn);
  for (const Catalog::File& file : catalog.files()) {
    if (file.is_missing() && !file.is_system)
      missing(printable(file.path) + ": source not found; try -s or --prefix-map");
  }
  missing.finish("sources not found");
}

}  // namespace

void render(const Options& options, const Warn& warn) {
  Sections sections(options.sources);
  Report& report = sections.report;
  const RemarkTable remarks = read_inputs(options, sections, warn);
  ::malloc_trim(0);  // The set was freed in small blocks, which the large ones below cannot reuse.
  const bool has_remarks = !remarks.rows().empty();

  std::vector<std::string_view> names;
  std::deque<Page> pages;
  if (has_remarks) {
    names.emplace_back("index");
    pages.emplace_back("index", Page::Names::kFull);
  }
  for (Section* section : sections.all()) {
    if (section->is_empty()) continue;
    names.push_back(section->name());
    section->write(report, pages.emplace_back(section->name(), Page::Names::kFull));
  }
  report.catalog.finish(options.demangling, warn);
  if (has_remarks) {
    write_remark_settings(remarks, report.heat, pages.front().json());
    write_index(remarks, report.catalog, pages.front());
  } else if (pages.empty()) {
    warn("the input has no remarks, and nothing else to show");
    names.emplace_back("index");
    pages.emplace_back("nothing", Page::Names::kFull);
  }

  const fs::path root = options.output;
  const io::Staging site(root);
  const std::vector<std::string> sources =
      write_sources(report, remarks, {names, "../", options.highlights}, site, options.threads);
  const std::vector<std::string> data =
      write_data_files(remarks, report.catalog, site, options.threads);
  for (size_t i = 0; i < pages.size(); ++i) {
    const std::string html = pages[i].finish(report.catalog, {names});
    site.write(concat(names[i], ".html"), html);
    // A site without remarks opens at its first page.
    if (i == 0 && names[i] != "index") site.write("index.html", html);
  }
  site.write("style.css", assets().style);
  site.write("site.js", assets().script);
  site.write("prism.js", assets().highlighter);
  site.commit();
  remove_others(root / "files", sources, is_page_name);
  remove_others(root / "data", data, is_data_file_name);
  for (const Section* section : sections.all()) {
    if (section->is_empty()) remove_page(root / concat(section->name(), ".html"));
  }
  warn_of_missing_sources(report.catalog, warn);
}

void write_line_heat(const Options& options, const Warn& warn) {
  stream::write_stream(options.output, [&](stream::Writer& writer) {
    Sections sections(options.sources);
    stream::for_each_record(options.inputs, options.threads,
                            [&](const stream::Record& one) { sections.read(one); });
    sections.finish(warn);
    const Heat& heat = sections.report.heat;
    if (heat.lines(heat.shown_unit()).empty())
      warn("no line has heat; that takes a profile and the symbol records of the same build");
    heat.write_records(writer);
  });
}

}  // namespace profpipe::site
