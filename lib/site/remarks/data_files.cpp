#include "site/remarks/data_files.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Regex.h>

#include "io/bytes.h"
#include "site/remarks/excerpt.h"
#include "support/parallel.h"

namespace profpipe::site {
namespace {

using stream::JsonWriter;

/// A browser takes far longer to load a script than to inflate the same text, so the files of a
/// large site are compressed. Those of a small one stay as text that grep can search.
constexpr size_t kMostPlainRemarks = kRemarksPerFile;
constexpr int kCompressionLevel = 3;

std::string script_for(std::string_view json, bool compresses) {
  if (!compresses) return concat("document.currentScript.receive(", json, ");\n");
  return concat("document.currentScript.receive(\"",
                llvm::encodeBase64(io::zlib_compress(json, kCompressionLevel)), "\");\n");
}

/// The indexes of the items in the file with this number.
auto part(size_t number, size_t per_file, size_t total) {
  return llvm::seq<uint32_t>(number * per_file, std::min((number + 1) * per_file, total));
}

void write_catalog(const RemarkTable& table, const Catalog& catalog, JsonWriter& json) {
  json.begin_object();
  json.key("files").begin_array();
  for (const Catalog::File& file : catalog.files()) write_file(json, file);
  json.end_array();
  json.key("functions").begin_array();
  Indexes unchanged;
  for (uint32_t i = 0; i < table.function_count(); ++i)
    write_function(json, catalog, i, unchanged, 0);
  json.end_array();
  json.end_object();
}

/// Writes one form of the name of each function.
void write_names(const RemarkTable& table, const Catalog& catalog,
                 std::string_view Catalog::Name::* form, size_t number, JsonWriter& json) {
  json.begin_array();
  for (const uint32_t function : part(number, kNamesPerFile, table.function_count()))
    json.new_line().string(catalog.name_of(function).*form);
  json.end_array();
}

void write_remarks(const RemarkTable& table, size_t number, JsonWriter& json) {
  Indexes unchanged;
  write_excerpt(table, llvm::to_vector(part(number, kRemarksPerFile, table.rows().size())),
                unchanged, json);
}

}  // namespace

std::vector<std::string> write_data_files(const RemarkTable& table, const Catalog& catalog,
                                          const io::Staging& site, unsigned threads) {
  if (table.rows().empty()) return {};
  std::vector<std::string> names;
  std::vector<std::function<void(JsonWriter&)>> writers;
  names.emplace_back("catalog.js");
  writers.emplace_back([&](JsonWriter& json) { write_catalog(table, catalog, json); });
  for (size_t i = 0; i * kRemarksPerFile < table.rows().size(); ++i) {
    names.push_back(concat("remarks-", i, ".js"));
    writers.emplace_back([&, i](JsonWriter& json) { write_remarks(table, i, json); });
  }
  for (size_t i = 0; i * kNamesPerFile < table.function_count(); ++i) {
    names.push_back(concat("names-", i, ".js"));
    writers.emplace_back(
        [&, i](JsonWriter& json) { write_names(table, catalog, &Catalog::Name::full, i, json); });
    names.push_back(concat("symbols-", i, ".js"));
    writers.emplace_back(
        [&, i](JsonWriter& json) { write_names(table, catalog, &Catalog::Name::symbol, i, json); });
  }
  for_each_index(names.size(), threads, [&](size_t i, unsigned) {
    stream::Buffer data;
    JsonWriter json(data);
    writers[i](json);
    site.write("data/" + names[i], script_for(data.str(), table.rows().size() > kMostPlainRemarks));
  });
  return names;
}

bool is_data_file_name(std::string_view name) {
  static const llvm::Regex pattern(R"(^(catalog|(remarks|names|symbols)-[0-9]+)\.js$)");
  return pattern.match(name);
}

}  // namespace profpipe::site
