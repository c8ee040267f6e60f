#include "instr/formats.h"

#include "instr/indexed/format.h"
#include "instr/indexed/version.h"
#include "instr/records.h"
#include "instr/sum/conflicts.h"
#include "instr/text/writer.h"

namespace profpipe::instr {
namespace {

struct Import {
  Import(const Options& given, const kind::Ingestion& ingestion) : options(given) {
    options.programs.insert(options.programs.end(), ingestion.binaries.begin(),
                            ingestion.binaries.end());
  }

  Options options;
  names::Pool pool;
  names::Interner names{pool};
  ProfileSum sum{options};
};

Profile take_settled(ProfileSum& sum, const kind::Context& context) {
  Profile profile = sum.take(context);
  settle_conflicts(profile, context);
  return profile;
}

}  // namespace

kind::Importer make_importer(const Options& options, const kind::Ingestion& ingestion) {
  const auto import = std::make_shared<Import>(options, ingestion);
  const auto read = [&ingestion, import](io::Input& input, io::Format format) {
    import->sum.add_native(input, format,
                           {import->names, ingestion.warn, ingestion.inputs.size() - 1});
  };
  const auto finish = [&ingestion, import] {
    const Profile profile = import->sum.take_unchecked(import->pool, ingestion.warn);
    // A later merge refuses them, but cannot tell which files they come from.
    if (const std::string unlike = profile.metadata.unlike_inputs(ingestion.inputs);
        !unlike.empty())
      ingestion.warn(unlike + ", so their records cannot be merged");
    write_records(profile, import->pool, ingestion.writer);
  };
  return {read, finish};
}

void emit_text(const Options& options, const kind::Emission& emission) {
  const kind::Context& context = emission.context;
  ProfileSum sum(options);
  emission.add_inputs({&sum});
  context.policy.require_any(!sum.is_empty(), "instrumentation counters");
  write_text(take_settled(sum, context), context.pool, emission.output, context.warn);
}

void emit_indexed(ProfileSum& sum, const Options& options, const kind::Emission& emission,
                  const AppendMemProf& append_memprof) {
  const kind::Context& context = emission.context;
  context.policy.require_any(!sum.is_empty() || append_memprof, "instrumentation counters");
  const Profile profile = take_settled(sum, context);
  const unsigned version =
      choose_indexed_version(profile, context.pool, options.indexed_version, context.warn);
  if (append_memprof && version < static_cast<unsigned>(IndexedVersion::k12))
    throw Error("a compiler that needs indexed version ", version, " cannot read the MemProf data");
  emission.output.write(encode_indexed(profile, context.pool, version, append_memprof));
}

}  // namespace profpipe::instr
