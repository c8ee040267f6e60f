#include "sample/formats.h"

#include "sample/native.h"
#include "sample/sum/gatherer.h"
#include "sample/sum/profile_sum.h"
#include "sample/views/call_tree.h"
#include "sample/views/pprof.h"

namespace profpipe::sample {
namespace {

void emit_native(NativeFormat format, const Options& options, const kind::Emission& emission) {
  ProfileSum sum(options);
  emission.add_inputs({&sum});
  emission.context.policy.require_any(!sum.is_empty(), "samples");
  write_native(sum.take(emission.context), format, options, emission.context, emission.output);
}

/// The samples for a viewer, and the source locations that symbol records give their functions.
struct ViewerInput {
  ViewerInput(const Options& options, const kind::Emission& emission) {
    const kind::Context& context = emission.context;
    const std::vector<std::string> names = {"the input"};
    Gatherer samples(context.pool, names.front());
    stream::for_each_record(emission.paths, context.threads, [&](const stream::Record& record) {
      if (!samples.read(record)) definitions.read(record);
    });
    profile = samples.finish(context.warn);
    context.policy.require_any(!profile.functions.empty(), "samples");
    amend(profile, options, {context.policy, context.pool, names, context.warn});
  }

  symbols::Definitions definitions;
  Profile profile;
};

}  // namespace

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion) {
  return {[&](io::Input& first, io::Format format) {
    std::vector<names::GuidCache> guids(ingestion.threads);
    bool is_first = true;
    kind::convert_alike(
        first, ingestion,
        [&](io::Input& input, stream::Writer& writer, const Warn& warn, unsigned worker) {
          names::Pool pool;
          // The hosts of a fleet repeat their names, but a single file would only pay for the
          // cache.
          const bool is_alone = worker == 0 && std::exchange(is_first, false);
          names::Interner names(pool, is_alone ? nullptr : &guids[worker]);
          RecordWriter records(writer, pool);
          read_native(input, format, names, records, warn, options.assumed);
        });
  }};
}

void emit_text(const Options& options, const kind::Emission& emission) {
  emit_native(NativeFormat::kText, options, emission);
}

void emit_extbinary(const Options& options, const kind::Emission& emission) {
  emit_native(NativeFormat::kExtbinary, options, emission);
}

void emit_binary(const Options& options, const kind::Emission& emission) {
  emit_native(NativeFormat::kBinary, options, emission);
}

void emit_folded(const Options& options, const kind::Emission& emission) {
  emission.output.write(
      folded_stacks(ViewerInput(options, emission).profile, emission.context.pool));
}

void emit_pprof(const Options& options, const kind::Emission& emission) {
  const ViewerInput input(options, emission);
  emission.output.write(encode_pprof(input.profile, emission.context.pool, input.definitions));
}

}  // namespace profpipe::sample
