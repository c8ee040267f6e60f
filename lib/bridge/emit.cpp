#include "bridge/emit.h"

#include "memprof/records.h"
#include "remarks/records.h"

namespace profpipe::bridge {
namespace {

void emit_samples(merge::Options options, sample::NativeFormat format, const Warn& warn) {
  options.filter = "emit";
  options.accepts_native = false;
  options.format = format;
  merge::run(options, warn);
}

std::string memprof_bytes(const EmitOptions& options, const Warn& warn) {
  names::Pool pool;
  const memprof::Profile profile = memprof::read_profile(options.merging.inputs.files, pool, warn);
  if (profile.entries().empty() && !options.merging.samples.allow_empty)
    throw Error("the input has no MemProf contexts; --allow-empty writes an empty profile");
  return options.format == EmitFormat::kMemProf
             ? encode_memprof(profile, pool, options.memprof, warn)
             : memprof_yaml(profile, pool, warn);
}

}  // namespace

void emit(const EmitOptions& options, const Warn& warn) {
  const merge::Options& merging = options.merging;
  if (options.format == EmitFormat::kText)
    return emit_samples(merging, sample::NativeFormat::kText, warn);
  if (options.format == EmitFormat::kExtbinary)
    return emit_samples(merging, sample::NativeFormat::kExtbinary, warn);
  const std::unique_ptr<io::Output> output = io::open_output(merging.output);
  if (options.format == EmitFormat::kRemarks)
    return remarks::emit_yaml(merging.inputs.files, merging.samples.allow_empty, *output);
  if (options.format == EmitFormat::kMemProf && output->is_terminal())
    throw UsageError("this format is not for a terminal; use -o FILE");
  output->write(memprof_bytes(options, warn));
  output->commit();
}

}  // namespace profpipe::bridge
