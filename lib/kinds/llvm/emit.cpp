#include "kinds/llvm/emit.h"

#include "ctxprof/llvm/formats.h"
#include "ctxprof/sum.h"
#include "memprof/records.h"
#include "remarks/records.h"
#include "sample/sum/gatherer.h"
#include "sample/views/call_tree.h"
#include "sample/views/pprof.h"

namespace profpipe::kinds {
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

/// Makes a format whole, in memory.
using Encode = std::string (*)(Options, const Warn&);

template <Encode kEncode, bool kIsText>
void emit_whole(Options options, const Warn& warn) {
  const std::unique_ptr<io::Output> output = io::open_output(options.merging.output);
  if (!kIsText && output->is_terminal())
    throw UsageError("this format is not for a terminal; use -o FILE");
  output->write(kEncode(options, warn));
  output->commit();
}

void check_has(bool has_any, std::string_view what, Options options) {
  if (!has_any && !options.merging.samples.allow_empty)
    throw Error("the input has no ", what, "; --allow-empty writes an empty profile");
}

memprof::Profile read_memprof(Options options, const Warn& warn) {
  names::Pool pool;
  memprof::Profile profile = memprof::read_profile(options.merging.inputs.files, pool, warn);
  check_has(!profile.entries().empty(), "MemProf contexts", options);
  return profile;
}

std::string memprof_bytes(Options options, const Warn& warn) {
  return encode_memprof(read_memprof(options, warn), options.memprof, warn);
}

std::string memprof_text(Options options, const Warn& warn) {
  return memprof_yaml(read_memprof(options, warn), warn);
}

ctxprof::Forest read_forest(Options options, const Warn& warn) {
  const merge::Options& merging = options.merging;
  ctxprof::Forest forest =
      ctxprof::read_settled(merging.inputs.files, merging.samples.on_conflict, warn);
  check_has(!forest.empty(), "contextual counters", options);
  return forest;
}

std::string ctxprof_bytes(Options options, const Warn& warn) {
  return encode_ctxprof(read_forest(options, warn));
}
std::string ctxprof_text(Options options, const Warn& warn) {
  return ctxprof_yaml(read_forest(options, warn));
}

/// Samples for a viewer, with the places of their functions.
struct Stacks {
  Stacks(Options options, const Warn& warn) {
    const std::string name = "the input";
    sample::Gatherer samples(pool, name);
    stream::for_each_record(options.merging.inputs.files, [&](const stream::Record& record) {
      if (!samples.read(record)) definitions.read(record);
    });
    profile = samples.finish(warn);
    check_has(!profile.functions.empty(), "samples", options);
    amend(profile, pool, options.merging.samples, {name}, warn);
  }

  names::Pool pool;
  symbols::Definitions definitions;
  sample::Profile profile;
};

std::string folded_text(Options options, const Warn& warn) {
  const Stacks stacks(options, warn);
  return folded_stacks(stacks.profile, stacks.pool);
}

std::string pprof_bytes(Options options, const Warn& warn) {
  const Stacks stacks(options, warn);
  return encode_pprof(stacks.profile, stacks.pool, stacks.definitions);
}

}  // namespace

std::vector<std::pair<std::string, Emitter>> emitters() {
  using enum sample::NativeFormat;
  return {{"text", {emit_samples<kText>, true, true}},
          {"extbinary", {emit_samples<kExtbinary>, true, true}},
          {"binary", {emit_samples<kBinary>, true, true}},
          {"folded", {.emit = emit_whole<folded_text, true>, .takes_reshaping = true}},
          {"pprof", {.emit = emit_whole<pprof_bytes, false>, .takes_reshaping = true}},
          // They do nothing here, but scripts may rely on their being accepted.
          {"remarks", {.emit = emit_remarks, .takes_file_options = true}},
          {"memprof", {.emit = emit_whole<memprof_bytes, false>, .takes_memprof_options = true}},
          {"memprof-yaml", {emit_whole<memprof_text, true>}},
          {"ctxprof", {emit_whole<ctxprof_bytes, false>}},
          {"ctxprof-yaml", {emit_whole<ctxprof_text, true>}}};
}

}  // namespace profpipe::kinds
