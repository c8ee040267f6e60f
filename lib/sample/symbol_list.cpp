#include "sample/symbol_list.h"

#include "io/format.h"
#include "names/name_list.h"
#include "sample/records.h"
#include "symbols/records.h"

namespace profpipe::sample {
namespace {

/// The letters by which nm marks the code that a file defines.
constexpr std::string_view kCodeTypes = "TtWi";

/// A name may start like the magic number of a binary format, but a list holds no NUL.
bool is_name_list(io::Input& input, io::Format format) {
  if (format == io::Format::kUnknown || format == io::Format::kEmpty) return true;
  return !io::is_text(format) && input.buffered().find('\0') == std::string_view::npos;
}

}  // namespace

std::vector<names::Name> read_symbol_list(const std::string& path, names::Pool& pool) {
  std::vector<names::Name> symbols;
  io::Input input(path);
  const io::Format format = io::detect_format(input);
  if (format == io::Format::kStream) {
    stream::Reader(input).for_each([&](const stream::Record& record) {
      if (record.kind() == symbols::kSymbolKind || record.kind() == kListedSymbolKind)
        symbols.push_back(pool.intern(symbols::SymbolRecord(record).name()).name);
    });
    if (symbols.empty())
      throw Error(input.name(), ": expected symbol records, found only other kinds");
  } else if (is_name_list(input, format)) {
    names::read_name_list(input, [&](std::string_view name, char type) {
      if (type == 0 || kCodeTypes.find(type) != std::string_view::npos)
        symbols.push_back(pool.intern(name).name);
    });
  } else {
    io::refuse_format(input, format, "symbol records or a list of names");
  }
  return symbols;
}

}  // namespace profpipe::sample
