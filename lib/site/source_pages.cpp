#include "site/source_pages.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

#include "site/remarks/excerpt.h"
#include "site/remarks/index_page.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;

/// The limit keeps the page of a header from growing with the number of files that include it.
constexpr size_t kMaxCallSites = 100;

void write_lines(const std::string& path, JsonWriter& json) {
  const auto bytes = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!bytes) throw Error(printable(path), ": cannot read: ", bytes.getError().message());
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

}  // namespace

SourcePages::SourcePages(const Catalog& catalog, const Heat& heat, const RemarkTable& remarks)
    : catalog_(catalog),
      heat_(heat),
      remarks_(remarks),
      remarks_by_file_(catalog.files().size()),
      calls_by_file_(catalog.files().size()) {
  for (uint32_t id = 0; id < remarks.rows().size(); ++id) {
    const Row& row = remarks.rows()[id];
    if (row.place.file != kNoFile) remarks_by_file_[row.place.file].push_back(id);
    for (const uint32_t index : remarks.message(row.message)) {
      const Piece piece = remarks.piece(index);
      if (piece.role != Piece::Role::kCallee) continue;
      if (piece.place.file != kNoFile && piece.place.line > 0)
        calls_by_file_[piece.place.file].push_back({piece.place.line, id});
      break;
    }
  }
}

/// Writes [line, count] for each line that has one.
void SourcePages::write_heat(int32_t file, JsonWriter& json) const {
  const Heat::Lines& lines = heat_.lines(heat_.shown_unit());
  json.key("heat").begin_array();
  for (auto at = lines.lower_bound({file, 0}); at != lines.end() && at->first.file == file; ++at) {
    json.begin_array();
    json.number(at->first.line);
    write_count(json, at->second);
    json.end_array();
  }
  json.end_array();
}

/// A call has a remark for each function that it was inlined into or instantiated in, and is still
/// one site. A site is [file, line, column, number of remarks], and then the id, the kind and the
/// function of the remark that most deserves attention.
void SourcePages::write_call_sites(std::span<const Call> calls, Page& page) const {
  struct Site {
    uint32_t first_remark = 0;
    uint32_t remarks = 0;
  };
  llvm::MapVector<std::tuple<int32_t, uint32_t, uint32_t>, Site> sites;
  for (const Call& call : calls) {
    const Row& row = remarks_.rows()[call.remark];
    Site& site = sites[{row.place.file, row.place.line, row.column}];
    if (site.remarks++ == 0) site.first_remark = call.remark;
  }
  JsonWriter& json = page.json();
  json.number(sites.size());
  json.begin_array();
  for (const auto& [location, site] : sites.getArrayRef().take_front(kMaxCallSites)) {
    const Row& row = remarks_.rows()[site.first_remark];
    json.row(page.file(row.place.file), row.place.line, row.column, site.remarks, site.first_remark,
             remarks_.topics()[row.topic].kind(), page.function(row.function));
  }
  json.end_array();
}

/// Writes [line, number of sites, the first sites] for each line that defines a callee.
void SourcePages::write_callers(int32_t file, Page& page) const {
  std::vector<Call> calls = calls_by_file_[file];
  std::ranges::sort(calls);
  JsonWriter& json = page.json();
  json.key("callers").begin_array();
  for (auto first = calls.begin(); first != calls.end();) {
    const auto last = std::ranges::upper_bound(first, calls.end(), first->line, {}, &Call::line);
    json.new_line().begin_array();
    json.number(first->line);
    write_call_sites({std::exchange(first, last), last}, page);
    json.end_array();
  }
  json.end_array();
}

std::string SourcePages::html(int32_t file, const Page::Frame& frame) const {
  const Catalog::File& own = catalog_.files()[file];
  Page page("source", Page::Names::kShort);
  JsonWriter& json = page.json();
  json.key("file").number(page.file(file));
  json.key("marks").begin_array();
  for (const Catalog::Mark& mark : own.marks)
    json.row(mark.line, mark.column, mark.label, mark.text, mark.link);
  json.end_array();
  write_heat(file, json);
  write_callers(file, page);
  write_remark_settings(remarks_, heat_, json);
  write_excerpt(remarks_, remarks_by_file_[file], page, json.key("remarks"));
  if (own.source) write_lines(*own.source, json);
  return page.finish(catalog_, frame);
}

}  // namespace profpipe::site
