#include "kinds/profdata.h"

#include "instr/binary/file.h"
#include "instr/formats.h"
#include "memprof/kind.h"
#include "memprof/llvm/writer.h"

namespace profpipe::kinds {

bool has_memprof_section(io::Input& input) {
  const std::string_view header = input.peek(16);
  return header.size() >= 16 &&
         (instr::ByteOrder().load<uint64_t>(&header[8]) >> instr::kFlagsShift &
          instr::kHasMemProf) != 0;
}

void emit_profdata(const Options& options, const kind::Emission& emission) {
  instr::ProfileSum counters(options.instr);
  memprof::Sum allocations;
  emission.add_inputs({&counters, &allocations});
  allocations.finish(emission.context);
  instr::AppendMemProf append_memprof;
  if (!allocations.is_empty()) {
    append_memprof = [&](std::string& file) {
      memprof::append_section(file, allocations.profile(), options.memprof, emission.context.warn);
    };
  }
  instr::emit_indexed(counters, options.instr, emission, append_memprof);
}

}  // namespace profpipe::kinds
