#include "ctxprof/llvm/formats.h"

#include "ctxprof/kind.h"
#include "ctxprof/llvm/native.h"
#include "ctxprof/records.h"

namespace profpipe::ctxprof {
namespace {

Forest sum_inputs(const kind::Emission& emission) {
  Sum sum;
  emission.add_inputs({&sum});
  Forest forest = sum.take_settled(emission.context);
  emission.context.policy.require_any(!forest.empty(), "contextual counters");
  return forest;
}

}  // namespace

kind::Importer make_importer(const kind::Ingestion& ingestion) {
  const auto layouts = std::make_shared<CounterLayouts>();
  const auto read = [&ingestion, layouts](io::Input& input, io::Format format) {
    read_ctxprof(input, format, [&](const Forest& forest) {
      Profile profile;
      profile.add(forest, 1);
      layouts->add(forest, 1, {ingestion.inputs.size() - 1});
      write_records(profile.take_sorted(ingestion.warn), {}, ingestion.writer);
    });
  };
  // Later filters see the conflicts too, but cannot tell which files they come from.
  const auto finish = [&ingestion, layouts] {
    report_conflicts(layouts->conflicts(), kind::OnConflict::kHeaviest, {}, ingestion.inputs,
                     ingestion.warn);
  };
  return {read, finish};
}

void emit_bitstream(const kind::Emission& emission) {
  emission.output.write(encode_ctxprof(sum_inputs(emission)));
}

void emit_yaml(const kind::Emission& emission) {
  emission.output.write(ctxprof_yaml(sum_inputs(emission)));
}

}  // namespace profpipe::ctxprof
