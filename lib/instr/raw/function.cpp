#include "instr/raw/function.h"

namespace profpipe::instr::raw {

std::vector<Function> decode_functions(std::string_view records, const Encoding& encoding,
                                       const PointerBase& base) {
  const RecordFormat format(encoding);
  const ByteOrder order = encoding.order;
  std::vector<Function> functions(records.size() / format.size);
  for (size_t i = 0; i < functions.size(); ++i) {
    const char* record = records.data() + i * format.size;
    const auto offset = [&](size_t field, uint64_t section) -> uint64_t {
      const uint64_t distance = encoding.load_pointer(record + field) +
                                (base.is_relative ? i * format.size : 0) - section;
      return encoding.pointer_size == 8 ? distance : static_cast<uint32_t>(distance);
    };
    Function& function = functions[i];
    function.guid = order.load<uint64_t>(record);
    function.hash = order.load<uint64_t>(record + RecordFormat::kHash);
    function.counter_offset = offset(RecordFormat::kCounterPointer, base.counters);
    function.counter_count = order.load<uint32_t>(record + format.counter_count);
    for (size_t kind = 0; kind < format.value_kinds; ++kind)
      function.sites[kind] = order.load<uint16_t>(record + format.site_counts + 2 * kind);
    if (format.bitmap_size == 0) continue;
    function.bitmap_size = order.load<uint32_t>(record + format.bitmap_size);
    if (function.bitmap_size != 0)
      function.bitmap_offset = offset(format.bitmap_pointer, base.bitmaps);
  }
  return functions;
}

}  // namespace profpipe::instr::raw
