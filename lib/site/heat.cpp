#include "site/heat.h"

#include <algorithm>

#include "names/suffix.h"
#include "support/text.h"

namespace profpipe::site {

bool Heat::add(Unit unit, const LineHeat& heat) {
  if (heat.count.value == 0 || heat.line == 0 || heat.file.empty()) return false;
  const int32_t file = catalog_.add_file(heat.file);
  catalog_.files()[file].is_annotated = true;
  const uint32_t function = functions_.add(names::profile_name(heat.function)).number;
  Layer& own = layers_[static_cast<size_t>(unit)];
  own.lines[{file, heat.line}] += heat.count;
  own.by_file_line_and_function[{file, heat.line, function}] += heat.count;
  return true;
}

const Count* Heat::find(std::string_view function, Place place) const {
  const auto& counts = layer(shown_unit()).by_file_line_and_function;
  if (counts.empty()) return nullptr;
  const std::optional<uint32_t> number = functions_.find(names::profile_name(function));
  if (!number) return nullptr;
  const auto found = counts.find({place.file, place.line, *number});
  return found == counts.end() ? nullptr : &found->second;
}

void Heat::write_records(stream::Writer& writer) const {
  for (size_t unit = 0; unit < layers_.size(); ++unit) {
    std::vector<LineHeat> sorted;
    for (const auto& [key, count] : layers_[unit].by_file_line_and_function) {
      const auto [file, line, function] = key;
      sorted.push_back({functions_[function], catalog_.files()[file].path, line, count});
    }
    std::ranges::sort(sorted, {}, [](const LineHeat& heat) {
      return std::tie(heat.file, heat.line, heat.function);
    });
    for (const LineHeat& heat : sorted) {
      writer.record("line-heat", [&](stream::JsonWriter& json) {
        if (const std::optional<uint64_t> guid = parse_number(heat.function)) {
          json.key("guid").hash(*guid);
        } else {
          json.key("function").string(heat.function);
        }
        json.key("file").string(heat.file);
        json.key("line").number(heat.line);
        json.key("count").number(heat.count.value);
        if (heat.count.estimated > 0) json.key("estimated").number(heat.count.estimated);
        json.key("unit").string(kUnitNames[unit]);
      });
    }
  }
}

}  // namespace profpipe::site
