#include "remarks/llvm/formats.h"

#include "remarks/annotator.h"
#include "remarks/llvm/bitstream.h"
#include "remarks/records.h"
#include "remarks/yaml/ingest.h"
#include "remarks/yaml/sequencer.h"

namespace profpipe::remarks {

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion) {
  return {[&](io::Input& input, io::Format format) {
    if (format == io::Format::kRemarkYaml) return ingest_yaml(input, options, ingestion);
    Annotator annotator(options.build_directory);
    const auto write = [&](Remark& remark) {
      annotator.annotate(remark);
      write_record(remark, ingestion.writer);
    };
    read_remark_bitstream(input, write, options.keeps_going ? ingestion.warn : Warn());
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
  stream::for_each_record(emission.paths, [&](const stream::Record& record) {
    if (read_record(record, remark)) sequencer.add(remark);
  });
  sequencer.finish();
  if (text.empty() && !emission.context.policy.allow_empty)
    throw Error("the input has no remarks; --allow-empty writes an empty file");
  emission.output.write(text);
}

}  // namespace profpipe::remarks
