#include "remarks/llvm/formats.h"

#include "remarks/gcc/reader.h"
#include "remarks/llvm/bitstream.h"
#include "remarks/yaml/ingest.h"
#include "remarks/yaml/sequencer.h"

namespace profpipe::remarks {

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion) {
  const auto import = std::make_shared<Import>(options, ingestion.warn);
  return {[&, import](io::Input& input, io::Format format) {
    if (format == io::Format::kRemarkYaml) return ingest_yaml(input, *import, ingestion);
    RecordMaker maker;
    maker.start(import->base_of(input));
    const auto write = [&](Remark& remark) { maker.write(remark, ingestion.writer); };
    const Warn skip = options.keeps_going ? ingestion.warn : Warn();
    format == io::Format::kRemarkGcc ? read_gcc_record(input, write, skip)
                                     : read_remark_bitstream(input, write, skip);
  }};
}

void emit_yaml(const kind::Emission& emission) {
  std::string text;
  YamlSequencer sequencer([&](std::string_view yaml) {
    text += yaml;
    if (text.size() < io::kWriteSize) return;
    // The last "..." is held back, so that if we fail, a reader sees that the file is cut short.
    const size_t size = text.size() - std::string_view("...\n").size();
    emission.output.write(std::string_view(text).substr(0, size));
    text.erase(0, size);
  });
  Remark remark;
  stream::for_each_record(emission.paths, emission.context.threads,
                          [&](const stream::Record& record) {
                            if (read_record(record, remark)) sequencer.add(remark);
                          });
  sequencer.finish();
  if (text.empty() && !emission.context.policy.allow_empty)
    throw Error("the input has no remarks; --allow-empty writes an empty file");
  emission.output.write(text);
}

}  // namespace profpipe::remarks
