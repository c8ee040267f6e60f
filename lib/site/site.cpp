#include "site/site.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <set>

#include "cli/progress.h"
#include "io/atomic/staging.h"
#include "remarks/set.h"
#include "site/assets.h"
#include "site/match_section.h"
#include "site/memory_section.h"
#include "site/remark_table.h"
#include "site/sample_section.h"
#include "site/variant_section.h"
#include "support/parallel.h"

namespace profpipe::site {
namespace {

namespace fs = std::filesystem;

/// Returns the HTML shell of a page. The script builds the content from text nodes, and the content
/// security policy lets nothing else run or load.
std::string page(std::string_view root, std::string_view own_script, std::string_view inside) {
  const auto script = [&](std::string_view name) {
    return concat("<script src=\"", root, name, "\" defer></script>\n");
  };
  return concat(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; style-src 'self' file:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>profpipe</title>
<link rel="stylesheet" href=")",
                root, "style.css\">\n", script("remarks.js"),
                own_script.empty() ? "" : script(own_script), script("site.js"),
                "<body>\n<noscript>This report needs JavaScript.</noscript>\n", inside,
                "</body>\n</html>\n");
}

std::string source_page(const Catalog::File& file, size_t number, bool highlights) {
  stream::Buffer text;
  stream::JsonWriter json(text);
  json.begin_object();
  json.key("file").number(number);
  json.key("marks").begin_array();
  for (const Catalog::Mark& mark : file.marks)
    json.row(mark.line, mark.column, mark.label, mark.text, mark.link);
  json.end_array();
  json.key("heat").begin_array();
  for (const auto& [line, samples] : file.heat) json.row(line, samples);
  json.end_array();
  if (file.source) {
    const auto bytes = llvm::MemoryBuffer::getFile(*file.source, false, false, /*IsVolatile=*/true);
    if (!bytes) throw Error(printable(*file.source), ": cannot read: ", bytes.getError().message());
    json.key("lines").begin_array();
    for (llvm::StringRef rest = (*bytes)->getBuffer(); !rest.empty();) {
      const llvm::StringRef line = rest.take_until([](char c) { return c == '\n' || c == '\r'; });
      json.new_line().string(line);
      rest = rest.drop_front(line.size());
      rest.consume_front("\r");  // clang treats a lone carriage return as a line break too.
      rest.consume_front("\n");
    }
    json.end_array();
  }
  json.end_object();
  // Escaping every "<" prevents the data from closing the script element.
  const std::string inert = llvm::join(llvm::split(text, '<'), "\\u003c");
  return page("../", highlights ? "prism.js" : "",
              concat(R"(<script type="application/json" id="source">)", inert, "</script>\n"));
}

void write_sources(const Catalog& catalog, const io::Staging& site, const Options& options) {
  const std::vector<Catalog::File>& files = catalog.files();
  cli::Progress progress("render", files.size(), "file");
  for_each_index(files.size(), options.threads, [&](size_t i, unsigned) {
    if (files[i].has_page())
      site.write("files/" + page_name(files[i].path), source_page(files[i], i, options.highlights));
    progress.step();
  });
}

/// Removes the source pages left by an earlier run, which would show the wrong remarks.
void remove_old_sources(const Catalog& catalog, const fs::path& directory) {
  if (!fs::is_directory(directory)) return;
  std::set<std::string> current;
  for (const Catalog::File& file : catalog.files()) {
    if (file.has_page()) current.insert(page_name(file.path));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (is_page_name(name) && !current.contains(name)) fs::remove(entry);
  }
}

/// Removes the page that an earlier run wrote for a section. A user's file of the same name is
/// kept.
void remove_page(const fs::path& root, std::string_view name) {
  const std::string script = concat(name, ".js");
  const fs::path html = root / concat(name, ".html");
  const auto old = llvm::MemoryBuffer::getFile(html.string());
  if (!old || (*old)->getBuffer() != page("", script, "")) return;
  fs::remove(html);
  fs::remove(root / script);
}

/// A script that sets the constant `name` to an object, whose members `fill` adds.
std::string data_script(std::string_view name,
                        const std::function<void(stream::JsonWriter&)>& fill) {
  stream::Buffer text{"const ", name, " = "};
  stream::JsonWriter json(text);
  json.begin_object();
  fill(json);
  json.end_object();
  return std::string(text += ";\n");
}

void warn_of_missing_sources(const Catalog& catalog, const Warn& warn) {
  FewWarnings missing(warn);
  for (const Catalog::File& file : catalog.files()) {
    if (file.has_notes() && !file.source)
      missing(printable(file.path) + ": source not found; try -s or --prefix-map");
  }
  missing.finish("sources not found");
}

}  // namespace

void render(const Options& options, const Warn& warn) {
  for (const std::string& directory : options.sources.directories) {
    if (!fs::is_directory(directory))
      throw Error(printable(directory), ": expected a directory of sources");
  }
  Heat heat(options.sources);
  SampleSection samples(heat);
  MatchSection matches;
  VariantSection variants;
  MemorySection memory;
  const std::array<Section*, 4> sections = {&samples, &matches, &variants, &memory};
  bool has_contexts = false;
  const remarks::Set set(options.inputs, [&](const stream::Record& record) {
    has_contexts |= record.kind() == "memprof";
    for (Section* section : sections) section->read(record);
  });
  if (has_contexts && memory.is_empty())
    warn("MemProf contexts are shown as hints; pipe them through hint-report --format jsonl");
  samples.finish(warn);

  Catalog catalog;
  std::vector<std::pair<std::string, std::string>> pages;  // The name and data of each.
  for (Section* section : sections) {
    if (section->is_empty()) continue;
    pages.emplace_back(section->name(), data_script("PAGE", [&](stream::JsonWriter& json) {
                         json.key("name").string(section->name());
                         section->write(catalog, json);
                       }));
  }
  const std::string shared_data = data_script("PROFPIPE", [&](stream::JsonWriter& json) {
    json.key("pages").begin_array();
    for (const auto& [name, data] : pages) json.string(name);
    json.end_array();
    write_remarks(set, heat, catalog, json);
    for (Catalog::File& file : catalog.files()) {
      if (!heat.empty()) file.heat = heat[file.path];
    }
    catalog.find_sources(options.sources);
    catalog.write(json, options.demangling, warn);
  });

  const fs::path root = options.directory;
  const io::Staging site(root);
  write_sources(catalog, site, options);
  for (const auto& [name, data] : pages) {
    site.write(name + ".js", data);
    site.write(name + ".html", page("", name + ".js", ""));
  }
  site.write("style.css", assets().style);
  site.write("site.js", assets().script);
  site.write("prism.js", assets().highlighter);
  site.write("remarks.js", shared_data);
  const bool leads_with_page = set.empty() && !pages.empty();
  site.write("index.html", page("", leads_with_page ? pages.front().first + ".js" : "", ""));
  site.commit();
  remove_old_sources(catalog, root / "files");
  for (const Section* section : sections) {
    if (section->is_empty()) remove_page(root, section->name());
  }

  if (set.empty() && pages.empty()) warn("the input has no remarks, and nothing else to show");
  warn_of_missing_sources(catalog, warn);
}

}  // namespace profpipe::site
