#include "sample/llvm/gcc_reader.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/ProfileData/SampleProfReader.h>

#include "sample/sum/accumulator.h"
#include "support/llvm/guard.h"

namespace profpipe::sample {
namespace {

namespace prof = llvm::sampleprof;

/// GCC's offsets have 16 bits, like LLVM's.
Location convert(prof::LineLocation location) {
  return {location.LineOffset, location.Discriminator};
}

Function convert(const prof::FunctionSamples& top, names::Pool& pool) {
  const auto intern = [&](prof::FunctionId id) { return pool.intern(id.stringRef()).name; };
  Function function;
  function.head = top.getHeadSamples();
  function.bodies.emplace_back();
  std::vector<const prof::FunctionSamples*> sources = {&top};
  for (uint32_t place = 0; place < sources.size(); ++place) {
    const prof::FunctionSamples& source = *sources[place];
    function.bodies[place].name = intern(source.getFunction());
    function.bodies[place].total = source.getTotalSamples();
    for (const auto& [location, line] : source.getBodySamples()) {
      function.counts.push_back({convert(location), place, Name::kNone, line.getSamples()});
      for (const auto& [target, count] : line.getCallTargets()) {
        function.counts.push_back({convert(location), place, intern(target), count});
      }
    }
    for (const auto& [site, inlinees] : source.getCallsiteSamples()) {
      for (const auto& [name, inlinee] : inlinees) {
        function.bodies.push_back({.site = convert(site), .parent = place});
        sources.push_back(&inlinee);
      }
    }
  }
  return function;
}

}  // namespace

void read_gcc_profile(io::Input& input, names::Pool& pool, Sink& sink, const Warn& warn) {
  llvm::LLVMContext context;
  prof::SampleProfileReaderGCC reader(llvm::MemoryBuffer::getMemBufferCopy(input.read_all()),
                                      context);
  std::error_code error;
  guarded(input.name(), [&] {
    error = reader.readHeader();
    if (!error) error = reader.read();
  });
  if (error) throw Error(input.name(), ": bad GCC sample profile: ", error.message());

  Accumulator sorted;
  for (const auto& [hash, samples] : reader.getProfiles()) sorted.add(convert(samples, pool));
  for (Function& function : sorted.finish(pool, {input.name()}, warn).functions) sink.add(function);
}

}  // namespace profpipe::sample
