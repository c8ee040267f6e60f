#include "memprof/llvm/formats.h"

#include "memprof/kind.h"
#include "memprof/llvm/writer.h"

namespace profpipe::memprof {
namespace {

const Profile& sum_inputs(Sum& sum, const kind::Emission& emission) {
  emission.add_inputs({&sum});
  sum.finish(emission.context);
  emission.context.policy.require_any(!sum.profile().entries().empty(), "MemProf contexts");
  return sum.profile();
}

}  // namespace

void emit_indexed(const Options& options, const kind::Emission& emission) {
  Sum sum;
  emission.output.write(encode_memprof(sum_inputs(sum, emission), options, emission.context.warn));
}

void emit_yaml(const kind::Emission& emission) {
  Sum sum;
  emission.output.write(memprof_yaml(sum_inputs(sum, emission), emission.context.warn));
}

}  // namespace profpipe::memprof
