#include "bridge/emit.h"

#include "bridge/ctxprof.h"
#include "ctxprof/sum.h"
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
  return options.format == EmitFormat::kMemProf ? encode_memprof(profile, options.memprof, warn)
                                                : memprof_yaml(profile, warn);
}

std::string ctxprof_bytes(const EmitOptions& options, const Warn& warn) {
  const merge::Options& merging = options.merging;
  const ctxprof::Forest forest =
      ctxprof::read_settled(merging.inputs.files, merging.samples.on_conflict, warn);
  if (forest.empty() && !merging.samples.allow_empty)
    throw Error("the input has no contextual counters; --allow-empty writes an empty profile");
  return options.format == EmitFormat::kCtxProf ? encode_ctxprof(forest) : ctxprof_yaml(forest);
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
  if ((options.format == EmitFormat::kMemProf || options.format == EmitFormat::kCtxProf) &&
      output->is_terminal())
    throw UsageError("this format is not for a terminal; use -o FILE");
  const bool is_memprof =
      options.format == EmitFormat::kMemProf || options.format == EmitFormat::kMemProfYaml;
  output->write(is_memprof ? memprof_bytes(options, warn) : ctxprof_bytes(options, warn));
  output->commit();
}

}  // namespace profpipe::bridge
