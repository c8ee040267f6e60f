#include "bridge/emit.h"

#include "bridge/ctxprof.h"
#include "ctxprof/sum.h"
#include "memprof/records.h"
#include "remarks/records.h"
#include "sample/call_tree.h"
#include "sample/gatherer.h"
#include "sample/pprof.h"

namespace profpipe::bridge {
namespace {

using Options = const EmitOptions&;

template <sample::NativeFormat kFormat>
void emit_samples(Options options, const Warn& warn) {
  merge::Options merging = options.merging;
  merging.filter = "emit";
  merging.accepts_native = false;
  merging.format = kFormat;
  merge::run(merging, warn);
}

void emit_remarks(Options options, const Warn& /*warn*/) {
  const merge::Options& merging = options.merging;
  remarks::emit_yaml(merging.inputs.files, merging.samples.allow_empty,
                     *io::open_output(merging.output));
}

/// For a format that is made whole in memory.
template <std::string (*kEncode)(Options, const Warn&), bool kIsBinary>
void emit_encoded(Options options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.merging.output);
  if (kIsBinary && output->is_terminal())
    throw UsageError("this format is not for a terminal; use -o FILE");
  if (options.merging.samples.size_limit != 0)
    throw UsageError("--output-size-limit is for LLVM's sample formats");
  output->write(kEncode(options, warn));
  output->commit();
}

void check_has(bool has_any, std::string_view what, Options options) {
  if (!has_any && !options.merging.samples.allow_empty)
    throw Error("the input has no ", what, "; --allow-empty writes an empty profile");
}

template <bool kIsBinary>
std::string memprof_bytes(Options options, const Warn& warn) {
  names::Pool pool;
  const memprof::Profile profile = memprof::read_profile(options.merging.inputs.files, pool, warn);
  check_has(!profile.entries().empty(), "MemProf contexts", options);
  return kIsBinary ? encode_memprof(profile, options.memprof, warn) : memprof_yaml(profile, warn);
}

template <bool kIsBinary>
std::string ctxprof_bytes(Options options, const Warn& warn) {
  const merge::Options& merging = options.merging;
  const ctxprof::Forest forest =
      ctxprof::read_settled(merging.inputs.files, merging.samples.on_conflict, warn);
  check_has(!forest.empty(), "contextual counters", options);
  return kIsBinary ? encode_ctxprof(forest) : ctxprof_yaml(forest);
}

template <bool kIsBinary>
std::string stack_bytes(Options options, const Warn& warn) {
  const std::string name = "the input";
  names::Pool pool;
  sample::Gatherer samples(pool, name);
  stream::Definitions definitions;
  stream::for_each_record(options.merging.inputs.files, [&](const stream::Record& record) {
    if (!samples.read(record)) definitions.read(record);
  });
  sample::Profile profile = samples.finish(warn);
  check_has(!profile.functions.empty(), "samples", options);
  amend(profile, pool, options.merging.samples, {name}, warn);
  return kIsBinary ? encode_pprof(profile, pool, definitions) : folded_stacks(profile, pool);
}

}  // namespace

std::vector<std::pair<std::string, Emitter>> emitters() {
  return {{"text", emit_samples<sample::NativeFormat::kText>},
          {"extbinary", emit_samples<sample::NativeFormat::kExtbinary>},
          {"binary", emit_samples<sample::NativeFormat::kBinary>},
          {"folded", emit_encoded<stack_bytes<false>, false>},
          {"pprof", emit_encoded<stack_bytes<true>, true>},
          {"remarks", emit_remarks},
          {"memprof", emit_encoded<memprof_bytes<true>, true>},
          {"memprof-yaml", emit_encoded<memprof_bytes<false>, false>},
          {"ctxprof", emit_encoded<ctxprof_bytes<true>, true>},
          {"ctxprof-yaml", emit_encoded<ctxprof_bytes<false>, false>}};
}

}  // namespace profpipe::bridge
