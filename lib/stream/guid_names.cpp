#include "stream/guid_names.h"

#include "io/format.h"
#include "names/name_list.h"
#include "names/suffix.h"
#include "support/text.h"

namespace profpipe::stream {

GuidNames::GuidNames(const std::vector<std::string>& paths, const Visitor& visit) {
  for (const std::string& path : paths) {
    io::Input input(path);
    load(input, visit);
  }
}

std::string GuidNames::tally() const {
  return concat(counted(resolved_.size(), "GUID"), " named, ", unresolved_.size(), " unresolved");
}

void GuidNames::add(std::string_view name, std::optional<uint64_t> stated_guid) {
  const names::StringTable::Added added = names_.add(name);
  name = names_[added.number];
  if (stated_guid)
    by_guid_.emplace(*stated_guid, name);  // A local function's is made with its file.
  if (!added.is_new) return;
  const auto add_stem = [&](std::string_view stem) {
    by_guid_.emplace(names::guid_of(stem), stem);
    if (consume(stem, "_")) by_guid_.emplace(names::guid_of(stem), stem);  // Mach-O.
  };
  add_stem(name);
  names::for_each_stem(name, add_stem);
}

void GuidNames::load(io::Input& input, const Visitor& visit) {
  const io::Format format = io::detect_format(input);
  if (format == io::Format::kUnknown || format == io::Format::kEmpty) {
    names::read_name_list(input, [&](std::string_view name, char) {
      const size_t end_of_file = name.rfind(';');  // A local function's GUID is that of FILE;NAME.
      add(name.substr(end_of_file + 1), end_of_file == std::string_view::npos
                                            ? std::nullopt
                                            : std::optional(names::guid_of(name)));
    });
    return;
  }
  Reader(input).for_each([&](const Record& record) {
    if (visit) visit(record);
    const Document document = record.document();
    for (const uint32_t place : document.conventional_objects()) {
      const Value object(&document.tokens()[place]);
      const std::optional<Value> name = object.find("function");
      const std::optional<Value> guid = object.find("guid");
      if (name && name->is_string())
        add(name->string(), guid ? std::optional(guid->hash()) : std::nullopt);
    }
  });
}

std::optional<std::string_view> GuidNames::find(uint64_t guid) {
  const auto found = by_guid_.find(guid);
  (found == by_guid_.end() ? unresolved_ : resolved_).insert(guid);
  if (found == by_guid_.end()) return std::nullopt;
  return found->second;
}

}  // namespace profpipe::stream
