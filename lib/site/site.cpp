#include "site/site.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <set>

#include "cli/progress.h"
#include "io/output.h"
#include "io/parallel.h"
#include "remarks/set.h"
#include "site/assets.h"
#include "site/catalog.h"

namespace profpipe::site {
namespace {

namespace fs = std::filesystem;

void write_file(const fs::path& path, std::string_view bytes) {
  if (fs::is_symlink(path)) fs::remove(path);  // Or we would write outside the site.
  const std::unique_ptr<io::Output> output = io::open_output(path);
  output->write(bytes);
  output->commit();
}

/// The script builds each page from text nodes, and the policy lets nothing else run or load.
std::string page(std::string_view root, std::string_view inside, bool highlights) {
  const auto script = [&](std::string_view name) {
    return concat("<script src=\"", root, name, "\" defer></script>\n");
  };
  return concat(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; style-src 'self' file:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Optimization remarks</title>
<link rel="stylesheet" href=")",
                root, "style.css\">\n", script("remarks.js"), highlights ? script("prism.js") : "",
                script("site.js"), "<body>\n<noscript>This report needs JavaScript.</noscript>\n",
                inside, "</body>\n</html>\n");
}

std::string source_page(const Catalog::File& file, size_t number, bool highlights) {
  stream::Buffer text;
  stream::JsonWriter json(text);
  json.begin_object();
  json.key("file").number(number);
  if (file.source) {
    const auto bytes = llvm::MemoryBuffer::getFile(*file.source, false, false, /*IsVolatile=*/true);
    if (!bytes) throw Error(printable(*file.source), ": cannot read: ", bytes.getError().message());
    json.key("lines").begin_array();
    for (llvm::StringRef rest = (*bytes)->getBuffer(); !rest.empty();) {
      llvm::StringRef line;
      std::tie(line, rest) = rest.split('\n');
      line.consume_back("\r");
      json.new_line().string(line);
    }
    json.end_array();
  }
  json.end_object();
  // Without a "<", nothing can end the element early.
  const std::string inert = llvm::join(llvm::split(text, '<'), "\\u003c");
  return page("../",
              concat(R"(<script type="application/json" id="source">)", inert, "</script>\n"),
              highlights);
}

void write_pages(const Catalog& catalog, const fs::path& directory, const Options& options) {
  const std::vector<Catalog::File>& files = catalog.files();
  cli::Progress progress("render", files.size(), "file");
  io::for_each_index(files.size(), options.threads, [&](size_t i, unsigned) {
    if (files[i].has_page())
      write_file(directory / page_name(files[i].path),
                 source_page(files[i], i, options.highlights));
    progress.step();
  });

  // The pages of an earlier run would show the wrong remarks.
  std::set<std::string> current;
  for (const Catalog::File& file : files) {
    if (file.has_page()) current.insert(page_name(file.path));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    if (is_page_name(name) && !current.contains(name)) fs::remove(entry);
  }
}

}  // namespace

void render(const Options& options, const Warn& warn) {
  for (const std::string& directory : options.sources.directories) {
    if (!fs::is_directory(directory))
      throw Error(printable(directory), ": expected a directory of sources");
  }
  const remarks::Set set(options.inputs);
  const std::vector<remarks::Remark> remarks = set.sorted();
  const Catalog catalog(remarks, options.sources);
  const std::string data = catalog.script(options.demangling, warn);

  const fs::path root = options.directory;
  std::error_code error;
  fs::create_directories(root / "files", error);
  if (error) throw Error(printable(options.directory), ": cannot create: ", error.message());
  write_pages(catalog, root / "files", options);
  write_file(root / "style.css", assets().style);
  write_file(root / "site.js", assets().script);
  write_file(root / "prism.js", assets().highlighter);
  write_file(root / "remarks.js", data);
  write_file(root / "index.html", page("", "", false));

  if (remarks.empty()) warn("the input has no remarks");
  FewWarnings missing(warn);
  for (const Catalog::File& file : catalog.files()) {
    if (file.has_remarks && !file.source)
      missing(printable(file.path) + ": source not found; try -s or --prefix-map");
  }
  missing.finish("sources not found");
}

}  // namespace profpipe::site
