#include "site/page.h"

#include <llvm/ADT/StringExtras.h>

namespace profpipe::site {
namespace {

/// The content security policy lets nothing run or load but the site's own files.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; style-src 'self' file:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>profpipe</title>
)";

constexpr size_t kLongestShortName = 200;

}  // namespace

bool is_own_page(std::string_view html) { return html.starts_with(kHead); }

void write_file(stream::JsonWriter& json, const Catalog::File& file) {
  json.new_line().row(file.path, file.label, file.page, file.source.has_value(), file.is_system);
}

/// A row is [short name, full name, file, line, whether it is a namesake]. The full name is empty
/// if it equals the short one, and is the function's index in the catalog if it is too long.
void write_function(stream::JsonWriter& json, const Catalog& catalog, uint32_t function,
                    Indexes& indexes, size_t longest_name) {
  const Catalog::Name& name = catalog.name_of(function);
  const Catalog::Function& entry = catalog.functions()[function];
  json.new_line().begin_array();
  json.string(name.shortened);
  if (name.full == name.shortened) {
    json.string("");
  } else if (name.full.size() <= longest_name) {
    json.string(name.full);
  } else {
    json.number(function);
  }
  json.number(indexes.file(entry.definition.file));
  json.number(entry.definition.line);
  json.number(entry.is_namesake ? 1 : 0);
  json.end_array();
}

Page::Page(std::string_view view, Names names) : names_(names) {
  json_.begin_object();
  json_.key("view").string(view);
}

std::string Page::finish(const Catalog& catalog, const Frame& frame) {
  json_.key("pages").begin_array();
  for (const std::string_view page : frame.pages) json_.string(page);
  json_.end_array();
  json_.key("root").string(frame.root);
  json_.key("functions").begin_array();
  for (const uint32_t function : functions_.items()) {
    write_function(json_, catalog, function, *this,
                   names_ == Names::kFull ? SIZE_MAX : kLongestShortName);
  }
  json_.end_array();
  if (names_ == Names::kFull) {
    json_.key("symbols").begin_array();
    for (const uint32_t function : functions_.items())
      json_.new_line().string(catalog.name_of(function).symbol);
    json_.end_array();
  }
  json_.key("files").begin_array();
  for (const uint32_t file : files_.items()) write_file(json_, catalog.files()[file]);
  json_.end_array();
  json_.end_object();

  const auto script = [&](std::string_view name) {
    return concat("<script src=\"", frame.root, name, "\" defer></script>\n");
  };
  std::string html = concat(kHead, R"(<link rel="stylesheet" href=")", frame.root, "style.css\">\n",
                            frame.highlights ? script("prism.js") : "", script("site.js"),
                            "<body>\n<noscript>This report needs JavaScript.</noscript>\n",
                            R"(<script type="application/json" id="page">)");
  // Escaping every "<" prevents the data from closing the script element.
  llvm::ListSeparator escape("\\u003c");
  for (const llvm::StringRef part : llvm::split(data_, '<'))
    (html += llvm::StringRef(escape)) += part;
  html += "</script>\n</body>\n</html>\n";
  return html;
}

}  // namespace profpipe::site
